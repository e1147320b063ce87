resource "eventsv2_subscriber" "last_order" {
  name          = "last-order"
  event_bus_arn = eventsv2_event_bus.orders.arn

  batch_configuration {
    max_batch_size              = 1
    max_batch_window_in_seconds = 0
  }

  invoke_configuration {
    target_arn = "arn:aws:events:::aws-sdk:dynamodb:putItem"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"

    universal_target_parameters {
      input = chomp(<<-JSONATA
          {% $events[0].Data.detail.{
            "TableName": "last-order",
            "Item": {"customer": {"S": customer}, "order": {"S": id}}
          } %}
        JSONATA
      )
    }
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
