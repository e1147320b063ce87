provider "eventsv2" {
  region             = "us-east-1"
  warnings_as_errors = true
  local {}
}

variables {
  name            = "loyalty"
  target_arn      = "arn:aws:execute-api:us-east-1:123456789012:a1b2c3d4e5/live/POST/orders"
  role_arn        = "arn:aws:iam::123456789012:role/delivery"
  dead_letter_arn = "arn:aws:sqs:us-east-1:123456789012:failures"
}

run "bus" {
  module { source = "./tests/bus" }
}

run "defaults" {
  variables {
    event_bus_arn = run.bus.arn
  }

  assert {
    condition     = length(eventsv2_subscriber.this.invoke_configuration[0].http_parameters) == 0
    error_message = "A block is set although its variable is null."
  }
  assert {
    condition     = flatten(jsondecode(output.delivery_policy).Statement[*].Action) == ["execute-api:Invoke", "sqs:SendMessage"]
    error_message = "The policy allows more or less than the delivery needs."
  }
}

run "secret_headers" {
  variables {
    event_bus_arn   = run.bus.arn
    http_parameters = { header_parameters = { X-Channel = "bus" } }
    secret_headers  = { X-Api-Key = "not-a-real-key" }
  }

  assert {
    condition     = keys(eventsv2_subscriber.this.invoke_configuration[0].http_parameters[0].header_parameters) == tolist(["X-Api-Key", "X-Channel"])
    error_message = "The plain and the secret headers are not merged."
  }
  assert {
    condition     = issensitive(eventsv2_subscriber.this.invoke_configuration[0].http_parameters[0].header_parameters)
    error_message = "A plan would show the secret headers."
  }
}

run "a_new_target_gets_a_new_name" {
  variables {
    event_bus_arn = run.bus.arn
    target_arn    = "arn:aws:sqs:us-east-1:123456789012:loyalty"
    old_name      = run.secret_headers.name
  }

  assert {
    condition     = output.name != var.old_name
    error_message = "The replacement could not overlap the old subscriber."
  }
}
