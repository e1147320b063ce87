data "eventsv2_subscribers" "large" {
  event_bus_arn = eventsv2_event_bus.orders.arn
  name_prefix   = "large-"
}

output "delivering" {
  value = [
    for s in data.eventsv2_subscribers.large.subscribers : s.name if s.state == "RUNNING" && !s.revoked
  ] # ["large-orders"]
}
