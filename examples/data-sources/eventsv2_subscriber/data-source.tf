data "eventsv2_subscriber" "large_orders" {
  name          = "large-orders"
  event_bus_arn = eventsv2_event_bus.orders.arn
}

output "retries" {
  value = data.eventsv2_subscriber.large_orders.retry_policy[0].max_retry_attempts # 5
}
