resource "eventsv2_subscriber" "announce" {
  name          = "announce"
  event_bus_arn = eventsv2_event_bus.orders.arn

  invoke_configuration {
    target_arn = "arn:aws:sns:us-east-1:123456789012:orders"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"

    sns_parameters {
      subject = "{% 'Order ' & $events.Data.detail.id %}"
    }
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
