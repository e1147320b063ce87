resource "eventsv2_subscriber" "analytics" {
  name          = "analytics"
  event_bus_arn = eventsv2_event_bus.orders.arn

  invoke_configuration {
    target_arn = "arn:aws:kinesis:us-east-1:123456789012:stream/orders"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"

    kinesis_parameters {
      partition_key = "{% $events.Data.detail.customer %}"
    }
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
