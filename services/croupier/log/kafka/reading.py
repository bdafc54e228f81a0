"""Reading topics outside any group: to their present ends, or as they grow."""

import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from kafka import KafkaConsumer, TopicPartition
from kafka.errors import LogTruncationError, OffsetOutOfRangeError, UnknownError

from croupier.errors import UnavailableError
from croupier.log.interface import MissingEntriesError
from croupier.log.kafka import internals
from croupier.log.kafka.connection import CONNECT_SECONDS, TIMEOUT_SECONDS, Connection, close
from croupier.log.records import Record, Topic

QUIET_SECONDS = 5
"""After so long with no record, a follower checks that the brokers are still there."""

REFUSED_SECONDS = 5
"""Limit: a read tries again for {} seconds if a broker cannot fetch from its remote store."""


class _RefusedError(UnavailableError):
    """A broker's answer when its remote store fails, is overloaded, or has no record of a segment."""

    def __init__(self, topic: str, cause: Exception) -> None:
        super().__init__(
            f"a broker cannot read {topic} ({type(cause).__name__}): see the brokers' logs."
            " With tiered storage, check the remote store"
        )


class TopicReader:
    """Keeps its consumers between reads, since a takeover makes several small ones. Thread-safe."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._idle: dict[Topic | None, KafkaConsumer] = {}
        self._lock = threading.Lock()
        self._closed = False

    def ends(self, topic: Topic, partitions: Iterable[int]) -> dict[int, int]:
        """The high watermarks.

        The last stable offsets would not do: a zombie's open transaction holds those back, before
        records that a later owner has committed.
        """
        addresses = [self._connection.address(topic, partition) for partition in partitions]
        with self._borrow(None) as consumer:
            ends = consumer.end_offsets(addresses, TIMEOUT_SECONDS * 1000)
        return {address.partition: ends[address] for address in addresses}

    def start(self, topic: Topic, partition: int) -> int:
        """The first offset that is still kept."""
        address = self._connection.address(topic, partition)
        with self._borrow(None) as consumer:
            return int(consumer.beginning_offsets([address], TIMEOUT_SECONDS * 1000)[address])

    def first(self, topic: Topic, partitions: Iterable[int]) -> Record | None:
        """The oldest record of some partition, be it committed or not."""
        ends = self.ends(topic, partitions)
        with self._borrow(None) as consumer:
            addresses = [self._connection.address(topic, partition) for partition in ends]
            for address, start in consumer.beginning_offsets(addresses, TIMEOUT_SECONDS * 1000).items():
                for record in self._scan(consumer, {address: start}, ends):
                    return record
        return None

    def read(self, topic: Topic, starts: Mapping[int, int], ends: Mapping[int, int]) -> Iterator[Record]:
        with self._borrow(topic) as consumer:
            addressed = {self._connection.address(topic, n): start for n, start in starts.items()}
            yield from self._scan(consumer, addressed, ends)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, {}
        for consumer in idle.values():
            close(consumer)

    def _scan(
        self, consumer: KafkaConsumer, starts: Mapping[TopicPartition, int], ends: Mapping[int, int]
    ) -> Iterator[Record]:
        unread = {address: start for address, start in starts.items() if start < ends[address.partition]}
        if unread:
            _assign(consumer, unread)
        progress_at = time.monotonic()
        while unread:
            try:
                # A poll that passes only commit markers returns nothing, so it must be short.
                batches = _poll(consumer, 5)
            except _RefusedError:
                if time.monotonic() - progress_at > REFUSED_SECONDS:
                    raise
                batches = {}
                time.sleep(0.05)
            for address, fetched in batches.items():
                end = ends[address.partition]
                yield from (each for each in fetched if each.offset < end)
                progress_at = time.monotonic()
            for address, before in list(unread.items()):
                position = consumer.position(address, 0)
                if position is not None and position != before:
                    unread[address], progress_at = position, time.monotonic()
                    if position >= ends[address.partition]:
                        consumer.pause(address)
                        del unread[address]
            if unread and time.monotonic() - progress_at > TIMEOUT_SECONDS:
                stuck = next(iter(unread))
                raise UnavailableError(
                    f"cannot read partition {stuck.partition} of {stuck.topic} to its end:"
                    " its leader is away, a transaction on it is still open, or its remote store is too slow"
                )

    @contextmanager
    def _borrow(self, topic: Topic | None) -> Iterator[KafkaConsumer]:
        """A consumer that already knows this topic. For no topic, one that sees uncommitted records."""
        with self._lock:
            consumer = self._idle.pop(topic, None)
        if consumer is None:
            consumer = self._connection.consumer(
                isolation_level="read_committed" if topic else "read_uncommitted",
                auto_offset_reset=_offset_reset(topic),
                # One read's last fetch, still waiting at the broker, delays the next read's first.
                fetch_max_wait_ms=10,
                enable_incremental_fetch_sessions=False,
            )
        reusable = False
        try:
            with self._connection.failures():
                yield consumer
            reusable = True
        finally:
            with self._lock:
                kept = reusable and not self._closed and self._idle.setdefault(topic, consumer) is consumer
            if not kept:
                close(consumer)


class KafkaFollower:
    """After an `UnavailableError` it may be polled again, and goes on from where it was."""

    def __init__(self, connection: Connection, topic: Topic, starts: Mapping[int, int]) -> None:
        self._connection = connection
        self._starts = {connection.address(topic, partition): start for partition, start in starts.items()}
        self._consumer = connection.consumer(fetch_max_wait_ms=250, auto_offset_reset=_offset_reset(topic))
        internals.use_callers_thread(self._consumer)
        self._in_use = threading.Lock()
        self._last_contact = time.monotonic()
        _assign(self._consumer, self._starts)

    def poll(self, timeout_seconds: float) -> list[Record]:
        with self._in_use, self._connection.failures():
            batches = _poll(self._consumer, timeout_seconds * 1000)
            if batches:
                self._last_contact = time.monotonic()
            elif time.monotonic() - self._last_contact > QUIET_SECONDS:
                self._last_contact = time.monotonic()
                self._consumer.end_offsets(list(self._starts), CONNECT_SECONDS * 1000)
        return [record for fetched in batches.values() for record in fetched]

    def close(self) -> None:
        with self._in_use:
            close(self._consumer)


def _offset_reset(topic: Topic | None) -> str:
    """Other topics' records expire, but no reader may pass over an entry."""
    return "none" if topic is Topic.EVENTS else "earliest"


def _poll(consumer: KafkaConsumer, timeout_ms: float) -> Mapping[TopicPartition, list[Record]]:
    try:
        batches: Mapping[TopicPartition, list[Record]] = consumer.poll(timeout_ms)
    except UnknownError as error:
        raise _RefusedError(next(iter(consumer.assignment())).topic, error) from error
    except OffsetOutOfRangeError as error:
        ((address, offset),) = error.args[0].items()
        start = consumer.beginning_offsets([address], TIMEOUT_SECONDS * 1000)[address]
        if offset < start:
            raise MissingEntriesError(address.partition, offset, start) from error
        if offset <= consumer.end_offsets([address], TIMEOUT_SECONDS * 1000)[address]:
            consumer.seek(address, offset)  # Drops the leader epoch, which a topic made anew may not know.
            raise _RefusedError(address.topic, error) from error
        consumer.seek(address, start)  # The topic has been made anew.
        return {}
    except LogTruncationError as error:
        # The library goes back by itself only where it may also pass over records.
        for address, divergence in error.divergent_offsets.items():
            consumer.seek(address, divergence.offset if divergence else 0)
        return {}
    return batches


def _assign(consumer: KafkaConsumer, starts: Mapping[TopicPartition, int]) -> None:
    consumer.assign(list(starts))
    for address, start in starts.items():
        consumer.seek(address, start)
        consumer.resume(address)
