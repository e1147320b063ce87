resource "eventsv2_subscriber" "ledger" {
  name          = "ledger"
  event_bus_arn = eventsv2_event_bus.orders.arn
  type          = "FIFO"

  invoke_configuration {
    target_arn = "arn:aws:sqs:us-east-1:123456789012:ledger.fifo"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"

    sqs_parameters {
      message_group_id         = "{% $events.Data.detail.customer %}"
      message_deduplication_id = "{% $events.SystemMetadata.\"aws:EventId\" %}"
    }
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
