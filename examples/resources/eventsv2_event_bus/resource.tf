resource "eventsv2_event_bus" "orders" {
  name = "orders"

  storage_configuration {
    retention_period_in_days = 14
  }
}
