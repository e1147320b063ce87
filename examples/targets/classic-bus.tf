resource "eventsv2_subscriber" "to_classic" {
  name          = "to-classic"
  event_bus_arn = eventsv2_event_bus.orders.arn

  invoke_configuration {
    target_arn = "arn:aws:events:us-east-1:123456789012:event-bus/default"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
