terraform import eventsv2_event_source.invoices arn:aws:events:us-east-1:123456789012:event-sourcev2/aws.service/invoices/k3v9x0q7m2b8d4f6h1j5n7p9r
