locals {
  delivery_policy = provider::eventsv2::delivery_policy(
    "arn:aws:sns:us-east-1:123456789012:orders",
    "arn:aws:sqs:us-east-1:123456789012:failures",
  )
}

output "allowed_actions" {
  value = flatten(jsondecode(local.delivery_policy).Statement[*].Action) # ["sns:Publish", "sqs:SendMessage"]
}
