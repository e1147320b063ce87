resource "eventsv2_subscriber" "fulfil" {
  name          = "fulfil"
  event_bus_arn = eventsv2_event_bus.orders.arn

  batch_configuration {
    max_batch_size = 1 # One execution per event.
  }

  invoke_configuration {
    target_arn = "arn:aws:states:us-east-1:123456789012:stateMachine:fulfil"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"

    step_functions_parameters {
      invocation_type = "EVENT"
      name            = "{% $events[0].SystemMetadata.\"aws:EventId\" %}"
    }
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }
}
