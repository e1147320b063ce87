resource "eventsv2_subscriber" "score" {
  name          = "score"
  event_bus_arn = eventsv2_event_bus.orders.arn

  batch_configuration {
    max_batch_size = 25 # The function receives an array. With 1 it receives the event itself.
  }

  invoke_configuration {
    target_arn = "arn:aws:lambda:us-east-1:123456789012:function:score"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"

    lambda_parameters {
      invocation_type = "REQUEST_RESPONSE"
      qualifier       = "live"
    }
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
