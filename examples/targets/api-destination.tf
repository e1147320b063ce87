resource "eventsv2_subscriber" "carrier" {
  name          = "carrier"
  event_bus_arn = eventsv2_event_bus.orders.arn

  invoke_configuration {
    target_arn = "arn:aws:events:us-east-1:123456789012:api-destination/carrier/0b6f2a54-3c1e-4d7a-9f28-6e5d4c3b2a10"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"

    http_parameters {
      header_parameters       = { Idempotency-Key = "{% $events.SystemMetadata.\"aws:EventId\" %}" }
      query_string_parameters = { order = "{% $events.Data.detail.id %}" }
    }
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
