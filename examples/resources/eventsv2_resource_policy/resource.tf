resource "eventsv2_resource_policy" "orders" {
  resource_arn = eventsv2_event_bus.orders.arn

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "LetTheWarehousePublish"
      Effect    = "Allow"
      Principal = { AWS = "arn:aws:iam::111122223333:root" }
      Action    = "events:PutEvents"
      Resource  = eventsv2_event_bus.orders.arn
    }]
  })
}
