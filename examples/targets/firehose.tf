resource "eventsv2_subscriber" "archive" {
  name          = "archive"
  event_bus_arn = eventsv2_event_bus.orders.arn

  # Firehose adds no separator, so end each record with a newline.
  transformer {
    type = "JSONATA"
    jsonata_configuration {
      expression = "{% $string($events.Data) & '\\n' %}"
    }
  }

  invoke_configuration {
    target_arn = "arn:aws:firehose:us-east-1:123456789012:deliverystream/orders"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
