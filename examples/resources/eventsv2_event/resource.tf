resource "eventsv2_event" "order" {
  event_bus_arn = eventsv2_event_bus.orders.arn
  source        = "shop.orders"
  detail_type   = "OrderPlaced"
  detail        = jsonencode({ id = "o-1", customer = "c-1", total = 900 })

  # A subscriber receives only what is published after it exists.
  depends_on = [eventsv2_subscriber.large_orders]
}

output "order_status" {
  value = eventsv2_event.order.outcomes["large-orders"].status # "delivered"
}
