locals {
  simulated = provider::eventsv2::simulate(
    eventsv2_subscriber.large_orders,
    provider::eventsv2::event("shop.orders", "OrderPlaced", jsonencode({ id = "o-7", total = 750 })),
  )
}

output "simulated_payload" {
  value = jsondecode(local.simulated.payload) # {"order": "o-7", "total": 750}
}
