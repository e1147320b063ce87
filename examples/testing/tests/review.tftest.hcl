provider "eventsv2" {
  region             = "us-east-1"
  warnings_as_errors = true
  local {
    store       = ".eventsv2/test.db"
    retry_delay = "1ms"
  }
}

run "deploy" {}

run "a_large_order_is_delivered" {
  module { source = "./tests/publish" }
  variables {
    bus_arn = run.deploy.bus_arn
    order   = { customer = "c-1", total = 900 }
  }

  assert {
    condition     = local.outcome.status == "delivered"
    error_message = local.outcome.explanation
  }
  assert {
    condition     = jsondecode(local.outcome.parameters).MessageGroupId == "c-1"
    error_message = "The message is not grouped by customer."
  }
}

run "an_order_with_no_customer_is_dead_lettered" {
  module { source = "./tests/publish" }
  variables {
    bus_arn = run.deploy.bus_arn
    order   = { total = 900 }
  }

  assert {
    condition     = local.dead_letters[*].exhaustedRetryCondition == ["MaximumRetryAttempts"]
    error_message = local.outcome.explanation
  }
}
