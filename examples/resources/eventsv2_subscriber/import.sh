terraform import eventsv2_subscriber.large_orders arn:aws:events:us-east-1:123456789012:subscriber/large-orders/k3v9x0q7m2b8d4f6h1j5n7p9r
