"""Creates in moto the targets of the example subscribers, or prints what each holds.

usage: targets.py create MOTO_URL DESTINATION_URL | read MOTO_URL
"""

import json
import sys

import boto3

ROLE = "arn:aws:iam::123456789012:role/parcels-delivery"
MACHINE = "arn:aws:states:eu-west-1:123456789012:stateMachine:customs-check"

sqs, sns, kinesis, firehose, s3, states, events, dynamodb = (
    boto3.client(service, endpoint_url=sys.argv[2])
    for service in ("sqs", "sns", "kinesis", "firehose", "s3", "stepfunctions", "events", "dynamodb")
)


def queue(name, **attributes):
    sqs.create_queue(QueueName=name, Attributes=attributes)
    return "arn:aws:sqs:eu-west-1:123456789012:" + name


def create(destination_url):
    queue("depot-scans")
    queue("traced")
    queue("tracking.fifo", FifoQueue="true")
    sns.subscribe(TopicArn=sns.create_topic(Name="parcel-delays")["TopicArn"], Protocol="sqs", Endpoint=queue("from-topic"))
    sns.create_topic(Name="delays.fifo", Attributes={"FifoTopic": "true"})
    kinesis.create_stream(StreamName="van-positions", ShardCount=1)
    kinesis.create_stream(StreamName="hashed", ShardCount=1)
    s3.create_bucket(Bucket="archive", CreateBucketConfiguration={"LocationConstraint": "eu-west-1"})
    firehose.create_delivery_stream(
        DeliveryStreamName="parcel-archive",
        ExtendedS3DestinationConfiguration={"RoleARN": ROLE, "BucketARN": "arn:aws:s3:::archive"},
    )
    states.create_state_machine(name="customs-check", roleArn=ROLE, definition='{"StartAt":"a","States":{"a":{"Type":"Succeed"}}}')
    events.create_event_bus(Name="legacy-logistics")
    events.put_rule(EventBusName="legacy-logistics", Name="all", EventPattern='{"source":["parcels.depot"]}')
    events.put_targets(EventBusName="legacy-logistics", Rule="all", Targets=[{"Id": "queue", "Arn": queue("from-bus")}])
    dynamodb.create_table(
        TableName="last-scan",
        BillingMode="PAY_PER_REQUEST",
        KeySchema=[{"AttributeName": "parcelId", "KeyType": "HASH"}],
        AttributeDefinitions=[{"AttributeName": "parcelId", "AttributeType": "S"}],
    )
    connection = events.create_connection(
        Name="carrier",
        AuthorizationType="API_KEY",
        AuthParameters={"ApiKeyAuthParameters": {"ApiKeyName": "X-Carrier-Key", "ApiKeyValue": "open-sesame"}},
    )
    destination = events.create_api_destination(
        Name="carrier-hook", ConnectionArn=connection["ConnectionArn"], HttpMethod="PUT", InvocationEndpoint=destination_url + "/pickups/*"
    )
    return {"api-destination": destination["ApiDestinationArn"]}


def messages(name):
    answer = sqs.receive_message(QueueUrl=name, MaxNumberOfMessages=10, AttributeNames=["All"], MessageAttributeNames=["All"])
    return answer.get("Messages", [])


def bodies(name):
    return [json.loads(message["Body"]) for message in messages(name)]


def read():
    # Whether the delayed message is visible yet depends on how long the test took.
    counts = sqs.get_queue_attributes(QueueUrl="depot-scans", AttributeNames=["All"])["Attributes"]
    start = kinesis.get_shard_iterator(StreamName="van-positions", ShardId="shardId-000000000000", ShardIteratorType="TRIM_HORIZON")
    return {
        "sqs-standard": [{"messages": str(int(counts["ApproximateNumberOfMessages"]) + int(counts["ApproximateNumberOfMessagesDelayed"]))}],
        "sqs-fifo": [
            {"body": m["Body"], "group": m["Attributes"]["MessageGroupId"], "deduplication": m["Attributes"]["MessageDeduplicationId"]}
            for m in messages("tracking.fifo")
        ],
        "sqs-system-attribute": [{"body": m["Body"], "depot": m["MessageAttributes"]["depot"]["BinaryValue"].decode()} for m in messages("traced")],
        "sns": [
            {"message": n["Message"], "subject": n["Subject"], "hoursLate": str(n["MessageAttributes"]["hoursLate"]["Value"])}
            for n in bodies("from-topic")
        ],
        "kinesis": [{"data": r["Data"].decode(), "key": r["PartitionKey"]} for r in kinesis.get_records(ShardIterator=start["ShardIterator"])["Records"]],
        "firehose": [
            {"object": s3.get_object(Bucket="archive", Key=o["Key"])["Body"].read().decode()}
            for o in s3.list_objects_v2(Bucket="archive").get("Contents", [])
        ],
        "step-functions": [
            {"name": e["name"], "input": states.describe_execution(executionArn=e["executionArn"])["input"]}
            for e in states.list_executions(stateMachineArn=MACHINE)["executions"]
        ],
        "classic-bus": [{"source": e["source"], "type": e["detail-type"], "parcel": e["detail"]["parcelId"]} for e in bodies("from-bus")],
        "universal": [{name: value["S"] for name, value in item.items()} for item in dynamodb.scan(TableName="last-scan")["Items"]],
    }


json.dump({"create": create, "read": read}[sys.argv[1]](*sys.argv[3:]), sys.stdout)
