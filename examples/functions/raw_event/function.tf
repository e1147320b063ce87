locals {
  raw_order = provider::eventsv2::raw_event(jsonencode({ total = 900 }), { tenant = "eu" })
}

output "total_of_raw_event" {
  value = jsondecode(local.raw_order).Data.total # 900
}
