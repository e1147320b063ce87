provider "eventsv2" {
  region             = "us-east-1"
  warnings_as_errors = true
  local {}
}

# A mock fills computed attributes with random text, so give it the ARNs.
mock_provider "aws" {
  mock_data "aws_caller_identity" {
    defaults = { account_id = "123456789012" }
  }
  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::123456789012:role/review-delivery" }
  }
}

override_resource {
  target = aws_sqs_queue.review
  values = { arn = "arn:aws:sqs:us-east-1:123456789012:review" }
}

override_resource {
  target = aws_sqs_queue.failures
  values = { arn = "arn:aws:sqs:us-east-1:123456789012:review-failures" }
}

run "deploy" {
  assert {
    condition     = eventsv2_subscriber.review.state == "RUNNING"
    error_message = "The subscriber is not running."
  }
  assert {
    condition = flatten(jsondecode(aws_iam_role_policy.delivery.policy).Statement[*].Resource) == [
      aws_sqs_queue.review.arn, aws_sqs_queue.failures.arn,
    ]
    error_message = "The role may write to more or less than the two queues."
  }
}
