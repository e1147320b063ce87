resource "eventsv2_subscriber" "loyalty" {
  name          = "loyalty"
  event_bus_arn = eventsv2_event_bus.orders.arn

  invoke_configuration {
    target_arn = "arn:aws:execute-api:us-east-1:123456789012:a1b2c3d4e5/live/POST/customers/*/orders"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"

    http_parameters {
      path_parameter_values      = ["{% $events.Data.detail.customer %}"]
      invocation_timeout_seconds = 10
    }
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
