data "eventsv2_event_bus" "orders" {
  name = "orders"
}

output "retention_in_days" {
  value = data.eventsv2_event_bus.orders.storage_configuration[0].retention_period_in_days # 14
}
