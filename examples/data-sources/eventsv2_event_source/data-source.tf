data "eventsv2_event_source" "invoices" {
  name = "invoices"
}

output "invoices_state" {
  value = data.eventsv2_event_source.invoices.state # "ACTIVE"
}
