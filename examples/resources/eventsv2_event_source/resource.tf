resource "eventsv2_event_source" "invoices" {
  name          = "invoices"
  event_bus_arn = eventsv2_event_bus.orders.arn

  configuration {
    aws_service_events_configuration {
      aws_service = "aws.s3"
      pattern     = jsonencode({ detail = { bucket = { name = ["shop-invoices"] } } })

      on_failure_configuration {
        arn = "arn:aws:sqs:us-east-1:123456789012:failures"
      }
    }
  }
}
