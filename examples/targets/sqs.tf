resource "eventsv2_subscriber" "packing" {
  name          = "packing"
  event_bus_arn = eventsv2_event_bus.orders.arn

  invoke_configuration {
    target_arn = "arn:aws:sqs:us-east-1:123456789012:packing"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"

    sqs_parameters {
      delay_seconds = 60

      message_attributes {
        name         = "customer"
        data_type    = "String"
        string_value = "{% $events.Data.detail.customer %}"
      }
    }
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
