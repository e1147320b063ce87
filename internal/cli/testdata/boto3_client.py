"""Drives a running serve with boto3. Arguments: its URL, a region, and the key's account."""

import datetime
import sys

import boto3

url, region, account = sys.argv[1:]
client = boto3.client("eventbridgev2", endpoint_url=url, region_name=region)


def refused(exception, status, call, **request):
    try:
        call(**request)
    except exception as error:
        metadata = error.response["ResponseMetadata"]
        assert metadata["HTTPStatusCode"] == status and metadata["RequestId"], metadata
        assert error.response["Error"]["Message"], error.response
    else:
        raise AssertionError(f"{request} was accepted")


bus = client.create_event_bus(Name="orders", Tags={"team": "shop"})["EventBusArn"]
assert bus.startswith(f"arn:aws:events:{region}:{account}:event-busv2/orders/"), bus
created = client.describe_event_bus(EventBusArn=bus)["CreationTime"]
assert abs(created - datetime.datetime.now(datetime.timezone.utc)) < datetime.timedelta(hours=1), created
assert client.list_tags_for_resource(ResourceArn=bus)["Tags"] == {"team": "shop"}

invoke = {"TargetArn": f"arn:aws:sqs:{region}:{account}:review", "RoleArn": f"arn:aws:iam::{account}:role/delivery"}
for name in "all", "second":
    subscriber = client.create_subscriber(
        Name=name, EventBusArn=bus, Type="FIFO", InvokeConfiguration=invoke, RetryPolicy={"MaxRetryAttempts": 0}
    )["SubscriberArn"]
described = client.describe_subscriber(SubscriberArn=subscriber)
assert described["InvokeConfiguration"] == invoke and described["RetryPolicy"]["MaxRetryAttempts"] == 0, described
client.update_subscriber(SubscriberArn=subscriber, RetryPolicy={})
assert client.describe_subscriber(SubscriberArn=subscriber)["RetryPolicy"]["MaxRetryAttempts"] == 5

pages = client.get_paginator("list_subscribers").paginate(EventBusArn=bus, PaginationConfig={"PageSize": 1})
assert sorted(s["Name"] for page in pages for s in page["Subscribers"]) == ["all", "second"]
assert client.list_event_sources()["EventSources"] == []

entry = {"Source": "shop", "DetailType": "Order", "Detail": '{"note": "from boto3"}', "Time": created}
result = client.put_events(EventBusArn=bus, Entries=[entry, {**entry, "Detail": "{"}])
assert result["FailedEntryCount"] == 1 and result["Entries"][1]["ErrorCode"] == "MalformedDetail", result
raw = {"Data": b'"raw, from boto3"', "SystemMetadata": {"ContentType": "application/json"}}
result = client.put_raw_events(EventBusArn=bus, Entries=[raw])
assert result["FailedEntryCount"] == 0 and result["Entries"][0]["EventId"], result

errors = client.exceptions
refused(errors.ResourceAlreadyExistsException, 409, client.create_event_bus, Name="orders")
refused(errors.ResourceInUseException, 409, client.delete_event_bus, EventBusArn=bus)
refused(errors.InvalidInputException, 400, client.update_subscriber, SubscriberArn=subscriber, State="")
client.delete_subscriber(SubscriberArn=subscriber)
refused(errors.ResourceNotFoundException, 404, client.describe_subscriber, SubscriberArn=subscriber)

stranger = boto3.client(
    "eventbridgev2", endpoint_url=url, region_name=region, aws_access_key_id="team", aws_secret_access_key="wrong"
)
refused(stranger.exceptions.AccessDeniedException, 403, stranger.list_event_buses)
