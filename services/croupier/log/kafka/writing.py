"""Writing records: plainly, or in a dealer's transaction. Every send is checked."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from kafka import ConsumerGroupMetadata, KafkaProducer, OffsetAndMetadata
from kafka.errors import KafkaError
from msgspec.structs import replace

from croupier.log.kafka import internals
from croupier.log.kafka.batches import value_of
from croupier.log.kafka.connection import TIMEOUT_SECONDS, Connection
from croupier.log.records import MAX_RECORD_BYTES, Topic, Write

TRANSACTION_SECONDS = 5
"""Limit: a dead dealer's open transaction holds readers up until it expires, after {} seconds. With Kafka's
default settings, the broker may take 10 seconds more to notice.
"""

PARTITIONS_HEADER = "partitions"
"""On a lease's first entry in each partition, and so on each partition's oldest: the count at that time."""


class Appender:
    """Writes outside any transaction. Thread-safe."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._producer: KafkaProducer | None = None
        self._lock = threading.Lock()

    def append(self, writes: Sequence[Write]) -> None:
        with self._lock:
            producer = self._producer = self._producer or self._new_producer()
        with self._connection.failures():
            try:
                batches = _send_all(producer, self._connection, _by_partition(writes))
                _check([batch.send for batch in batches], time.monotonic() + TIMEOUT_SECONDS)
            except KafkaError:
                self._drop(producer)  # An idempotent producer that has failed refuses all later sends.
                raise

    def close(self) -> None:
        self._drop(self._producer)

    def _new_producer(self) -> KafkaProducer:
        # With no time to linger, the first partition's batch would leave in a request of its own.
        producer = self._connection.producer(linger_ms=1)
        internals.never_split_batches(producer)
        return producer

    def _drop(self, producer: KafkaProducer | None) -> None:
        with self._lock:
            if producer is not None and producer is self._producer:
                self._producer = None
                internals.discard(producer)


class _Batch(NamedTuple):
    place: tuple[Topic, int]
    send: Any
    """Of its first record."""
    followers: int
    """How many records come after that."""


class Transactor:
    """One lease's transactional producer. After any failure it is fit only to be closed.

    So only its last transaction can be an aborted one, which `hanging.py` relies on.
    """

    def __init__(self, connection: Connection, partitions: int) -> None:
        self._connection = connection
        self._count = (PARTITIONS_HEADER, b"%d" % partitions)
        self._counted: set[int] = set()
        self._producer = connection.transactional_producer(
            transaction_timeout_ms=TRANSACTION_SECONDS * 1000,
            # A transaction's first request is refused until the last one's markers are written.
            retry_backoff_ms=2,
            # Also how long the library waits on a dead coordinator before it looks for the new one.
            request_timeout_ms=3000,
            # Nothing leaves before the flush, so each partition gets one batch.
            linger_ms=1000,
            # A request holds one batch of each partition, and every topic takes a batch of this size.
            batch_bytes=MAX_RECORD_BYTES,
        )

    def commit(
        self, writes: Sequence[Write], positions: Mapping[int, int], group: ConsumerGroupMetadata
    ) -> dict[tuple[Topic, int], int]:
        producer, connection = self._producer, self._connection
        offsets = {
            connection.address(Topic.COMMANDS, partition): OffsetAndMetadata(position, "", -1)
            for partition, position in positions.items()
        }
        producer.begin_transaction()
        unsent = _by_partition(map(self._with_count, writes))
        internals.add_partitions(producer, [connection.address(*place) for place in unsent])
        batches = _send_all(producer, connection, unsent)
        deadline = time.monotonic() + 2 * TRANSACTION_SECONDS
        wait_for_offsets = internals.send_offsets(producer, offsets, group)
        producer.flush(TRANSACTION_SECONDS)
        wait_for_offsets(deadline)
        # The library would commit what is left after a failed send.
        _check([batch.send for batch in batches], deadline)
        internals.commit(producer)(deadline)
        return {place: send.value.offset + followers + 1 for place, send, followers in batches}

    def close(self) -> None:
        """Abort what is open, if that can be done promptly, so that readers need not wait it out."""
        with suppress(KafkaError, OSError):
            internals.abort(self._producer)(time.monotonic() + 1)
        internals.discard(self._producer)

    def _with_count(self, write: Write) -> Write:
        if write.topic is not Topic.EVENTS or write.partition in self._counted:
            return write
        self._counted.add(write.partition)
        return replace(write, headers=[*write.headers, self._count])


def _by_partition(writes: Iterable[Write]) -> dict[tuple[Topic, int], deque[Write]]:
    grouped: dict[tuple[Topic, int], deque[Write]] = defaultdict(deque)
    for write in writes:
        grouped[write.topic, write.partition].append(write)
    return grouped


def _send_all(
    producer: KafkaProducer, connection: Connection, by_partition: Mapping[tuple[Topic, int], deque[Write]]
) -> list[_Batch]:
    batches = []
    for place, unsent in by_partition.items():
        while unsent:
            write = unsent.popleft()
            topic, headers = connection.names[write.topic], list(write.headers)
            send = producer.send(topic, value_of(write), write.key, headers, write.partition)
            batches.append(_Batch(place, send, internals.fill_batch(producer, send, unsent) if unsent else 0))
    return batches


def _check(sends: Sequence[Any], deadline: float) -> None:
    for send in sends:
        if not send.succeeded():
            send.get(max(0.0, deadline - time.monotonic()))
