locals {
  order_placed = provider::eventsv2::event("shop.orders", "OrderPlaced", jsonencode({ total = 900 }))
}

output "total_of_event" {
  value = jsondecode(local.order_placed).Data.detail.total # 900
}
