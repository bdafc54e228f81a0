"""`echo.py BROKER PREFIX`: copies commands to events in one transaction a poll, and does nothing else."""

import sys

from confluent_kafka import Consumer, Producer

broker, prefix = sys.argv[1:]
brokers = {"bootstrap.servers": broker, "retry.backoff.ms": 2}
group = {"group.id": f"{prefix}.dealers", "enable.auto.commit": False, "auto.offset.reset": "earliest"}
consumer = Consumer(brokers | group | {"fetch.wait.max.ms": 50})
producer = Producer(brokers | {"transactional.id": f"{prefix}.echo"})
producer.init_transactions()
consumer.subscribe([f"{prefix}.commands"])
while True:
    if first := consumer.poll(0.2):
        producer.begin_transaction()
        for record in [first, *consumer.consume(1_000, 0)]:
            producer.produce(f"{prefix}.events", record.value(), record.key(), record.partition())
        positions = consumer.position(consumer.assignment())
        producer.send_offsets_to_transaction(positions, consumer.consumer_group_metadata())
        producer.commit_transaction()
