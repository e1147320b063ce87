# Calls of examples/modules/subscriber: with every block null, and with every block set for each
# type of target. Each is made once with known values and once with values that are unknown at plan.

provider "eventsv2" {
  region = "us-east-1"
  local {}
}

resource "eventsv2_event_bus" "other" { name = "other" }

locals {
  here     = "us-east-1:123456789012"
  event_id = "{% $events.SystemMetadata.\"aws:EventId\" %}"
  first_id = "{% $events[0].SystemMetadata.\"aws:EventId\" %}"

  common = {
    type                = "FIFO"
    state               = "STOPPED"
    tags                = { team = "shop" }
    dead_letter_arn     = "arn:aws:sqs:${local.here}:failures"
    filters             = { DATA = jsonencode({ detail = { total = [900] } }), SYSTEM_METADATA = jsonencode({ "aws:Source" = ["shop"] }) }
    transformer         = { expression = "{% $events.Data.detail %}" }
    replay              = { point_type = "HORIZON", end_point = "2100-01-01T00:00:00Z" }
    batch_configuration = { max_batch_size = 1, max_batch_window_in_seconds = 1 }
    retry_policy        = { max_retry_attempts = 9, max_event_age_in_seconds = 900, retry_strategy = "ALL" }
    log_configuration   = { level = "INFO", include_payload = "FULL" }
    test_events         = { large = { source = "shop", detail_type = "OrderPlaced", detail = jsonencode({ total = 900 }) } }
  }
  attributes = { id = { string_value = local.event_id }, seal = { data_type = "Binary", binary_value = "AQI=" } }
  http       = { path_parameter_values = [local.event_id], header_parameters = { X-Channel = "bus" }, query_string_parameters = { id = local.event_id } }

  # Each key starts with the name of the parameter block that the subscriber should end up with.
  targets = {
    sqs = {
      target_arn     = "arn:aws:sqs:${local.here}:review"
      sqs_parameters = { delay_seconds = 5, message_attributes = local.attributes, trace_header = "Root=1-5759e988-bd862e3fe1be46a994272793" }
    }
    sqs-fifo = {
      target_arn     = "arn:aws:sqs:${local.here}:review.fifo"
      sqs_parameters = { message_group_id = "all", message_deduplication_id = local.event_id }
    }
    sns = {
      target_arn     = "arn:aws:sns:${local.here}:orders.fifo"
      sns_parameters = { message_group_id = "all", message_deduplication_id = local.event_id, subject = "Order", message_attributes = local.attributes }
    }
    lambda = {
      target_arn = "arn:aws:lambda:${local.here}:function:score"
      lambda_parameters = {
        invocation_type = "REQUEST_RESPONSE", qualifier = "live", durable_execution_name = local.first_id, tenant_id = "eu", invocation_timeout_seconds = 9
      }
    }
    kinesis = {
      target_arn         = "arn:aws:kinesis:${local.here}:stream/orders"
      kinesis_parameters = { partition_key = local.event_id, explicit_hash_key = "7" }
    }
    step_functions = {
      target_arn                = "arn:aws:states:${local.here}:stateMachine:fulfil"
      step_functions_parameters = { invocation_type = "REQUEST_RESPONSE", name = local.first_id, trace_header = "Root=1", invocation_timeout_seconds = 9 }
    }
    http-gateway = {
      target_arn      = "arn:aws:execute-api:${local.here}:a1b2c3d4e5/live/POST/orders/*"
      http_parameters = merge(local.http, { invocation_timeout_seconds = 9 })
    }
    http-destination = {
      target_arn      = "arn:aws:events:${local.here}:api-destination/carrier/0b6f2a54-3c1e-4d7a-9f28-6e5d4c3b2a10"
      http_parameters = local.http
    }
    universal_target = {
      target_arn                  = "arn:aws:events:::aws-sdk:sqs:sendMessage"
      transformer                 = null
      universal_target_parameters = { input = "{% {'QueueUrl': 'q', 'MessageBody': $string($events)} %}", invocation_timeout_seconds = 9 }
    }
    event_bus_v2 = {
      target_arn = eventsv2_event_bus.other.arn
      event_bus_v2_parameters = {
        metadata = { origin = "orders" }, system_metadata = { event_group_id = "all" }, deduplication_type = "CONTENT_BASED"
      }
    }
    none-firehose = { target_arn = "arn:aws:firehose:${local.here}:deliverystream/orders" }
    none-classic  = { target_arn = "arn:aws:events:${local.here}:event-bus/default", transformer = { type = "RAW" } }
  }

  cases = merge(
    { for name, target in local.targets : name => merge(local.common, target) },
    { none-null = { target_arn = "arn:aws:sqs:${local.here}:review", skip_checks = ["dead-letter-queue-missing"] } },
  )
  calls = merge(
    { for name, values in local.cases : "known-${name}" => { values = values } },
    { for name, values in local.cases : "unknown-${name}" => { values = jsondecode(terraform_data.later[name].output) } },
  )
}

resource "terraform_data" "later" {
  for_each = local.cases
  input    = jsonencode(each.value)
}

module "call" {
  source   = "./subscriber"
  for_each = local.calls

  name                        = each.key
  event_bus_arn               = eventsv2_event_bus.orders.arn
  role_arn                    = "arn:aws:iam::123456789012:role/delivery"
  target_arn                  = each.value.values.target_arn
  type                        = lookup(each.value.values, "type", null)
  state                       = lookup(each.value.values, "state", null)
  tags                        = lookup(each.value.values, "tags", null)
  skip_checks                 = lookup(each.value.values, "skip_checks", null)
  dead_letter_arn             = lookup(each.value.values, "dead_letter_arn", null)
  filters                     = lookup(each.value.values, "filters", null)
  transformer                 = lookup(each.value.values, "transformer", null)
  replay                      = lookup(each.value.values, "replay", null)
  batch_configuration         = lookup(each.value.values, "batch_configuration", null)
  retry_policy                = lookup(each.value.values, "retry_policy", null)
  log_configuration           = lookup(each.value.values, "log_configuration", null)
  test_events                 = lookup(each.value.values, "test_events", null)
  sqs_parameters              = lookup(each.value.values, "sqs_parameters", null)
  sns_parameters              = lookup(each.value.values, "sns_parameters", null)
  lambda_parameters           = lookup(each.value.values, "lambda_parameters", null)
  kinesis_parameters          = lookup(each.value.values, "kinesis_parameters", null)
  step_functions_parameters   = lookup(each.value.values, "step_functions_parameters", null)
  http_parameters             = lookup(each.value.values, "http_parameters", null)
  universal_target_parameters = lookup(each.value.values, "universal_target_parameters", null)
  event_bus_v2_parameters     = lookup(each.value.values, "event_bus_v2_parameters", null)
}

data "eventsv2_subscriber" "stored" {
  for_each = local.calls
  arn      = module.call[each.key].arn
}

output "stored" {
  value = { for variant in ["known", "unknown"] : variant => {
    for name in keys(local.cases) : name => {
      parameters = [
        for block, value in data.eventsv2_subscriber.stored["${variant}-${name}"].invoke_configuration[0] :
        block if endswith(block, "_parameters") && try(length(value), 0) > 0
      ]
      definition = {
        for key, value in data.eventsv2_subscriber.stored["${variant}-${name}"] :
        key => value if !contains(["arn", "name", "creation_time", "last_modified_time"], key)
      }
    }
  } }
}
