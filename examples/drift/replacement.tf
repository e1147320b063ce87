resource "eventsv2_subscriber" "shipping" {
  name_prefix   = "shipping-"
  event_bus_arn = eventsv2_event_bus.orders.arn
  skip_checks   = ["replace-needs-overlap"]

  invoke_configuration {
    target_arn = "arn:aws:sqs:us-east-1:123456789012:shipping"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }

  lifecycle {
    create_before_destroy = true
  }
}
