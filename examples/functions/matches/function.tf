output "is_large" {
  value = provider::eventsv2::matches(
    jsonencode({ detail = { total = [{ numeric = [">", 500] }] } }),
    jsonencode({ detail = { total = 900 } }),
  ) # true
}
