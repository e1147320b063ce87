"""Subscribes a queue and a function, publishes to both, and prints what the queue received.

usage: application.py SERVE_URL MOTO_URL FUNCTION_ARN
"""

import json
import sys

import boto3

bus = boto3.client("eventbridgev2", endpoint_url=sys.argv[1])
sqs = boto3.client("sqs", endpoint_url=sys.argv[2])

queue = sqs.create_queue(QueueName="orders")["QueueUrl"]
arn = bus.create_event_bus(Name="shop")["EventBusArn"]
for name, target in {"queue": "arn:aws:sqs:eu-west-1:123456789012:orders", "function": sys.argv[3]}.items():
    bus.create_subscriber(
        Name=name,
        EventBusArn=arn,
        Type="FIFO",
        InvokeConfiguration={"TargetArn": target, "RoleArn": "arn:aws:iam::123456789012:role/delivery"},
        FilterConfiguration={"Filters": [{"Scope": "DATA", "Pattern": '{"detail":{"total":[{"numeric":[">",500]}]}}'}]},
        Transformer={"Type": "JSONATA", "JsonataConfiguration": {"Expression": "{% $events.Data.detail %}"}},
        BatchConfiguration={"MaxBatchSize": 1},
    )

bus.put_events(
    EventBusArn=arn,
    Entries=[{"Source": "shop", "DetailType": "OrderPlaced", "Detail": json.dumps({"total": total})} for total in (20, 900)],
)
bus.put_raw_events(EventBusArn=arn, Entries=[{"Data": '{"detail":{"total":750,"to":"Zoë"}}'.encode(), "SystemMetadata": {"ContentType": "application/json"}}])

received = []
for _ in range(30):
    if len(received) < 2:
        received += sqs.receive_message(QueueUrl=queue, MaxNumberOfMessages=10, WaitTimeSeconds=1, VisibilityTimeout=600).get("Messages", [])
json.dump([message["Body"] for message in received], sys.stdout)
