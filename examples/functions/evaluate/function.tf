output "sum_of_prices" {
  value = provider::eventsv2::evaluate(
    "{% $sum($events.Data.items.price) %}",
    provider::eventsv2::raw_event(jsonencode({ items = [{ price = 12 }, { price = 30 }] }), {}),
  ) # "42"
}
