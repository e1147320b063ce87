resource "eventsv2_subscriber" "large_orders" {
  name          = "large-orders"
  event_bus_arn = eventsv2_event_bus.orders.arn

  filter_configuration {
    filter {
      scope   = "DATA"
      pattern = jsonencode({ detail = { total = [{ numeric = [">", 500] }] } })
    }
  }

  transformer {
    type = "JSONATA"
    jsonata_configuration {
      expression = "{% $events.Data.detail.{'order': id, 'total': total} %}"
    }
  }

  invoke_configuration {
    target_arn = "arn:aws:sqs:us-east-1:123456789012:review"
    role_arn   = "arn:aws:iam::123456789012:role/delivery"
  }

  on_failure_configuration {
    arn = "arn:aws:sqs:us-east-1:123456789012:failures"
  }

  test_event {
    name           = "a large order"
    source         = "shop.orders"
    detail_type    = "OrderPlaced"
    detail         = jsonencode({ id = "o-1", total = 900 })
    expect_payload = jsonencode({ order = "o-1", total = 900 })
  }

  test_event {
    name         = "a small order"
    source       = "shop.orders"
    detail_type  = "OrderPlaced"
    detail       = jsonencode({ id = "o-2", total = 20 })
    expect_match = false
  }
}
