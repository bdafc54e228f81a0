"""Has a consumer's `poll` return our own records, read a batch at a time and unpacked only up to a limit.

Like `internals.py`, it uses kafka-python's private parts. The library still checks each batch's checksum, and
passes over markers and aborted batches. It is then shown one stand-in for all of the batch's records.
"""

import gzip
import io
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import lz4.frame  # type: ignore[import-untyped]
import zstandard
from kafka import KafkaConsumer, TopicPartition
from kafka.codec import snappy_decode
from kafka.consumer.fetcher import Fetcher
from kafka.errors import CorruptRecordError
from kafka.record.default_records import DefaultRecord, DefaultRecordBatch
from kafka.record.util import decode_varint

from croupier.log.interface import MissingEntriesError
from croupier.log.kafka.batches import read_records
from croupier.log.records import Record, Topic, UnreadRecords

MAX_UNPACKED_BYTES = 8_000_000
"""Limit: a compressed batch of commands is unpacked to {} bytes, which is as much as one fetch may bring
uncompressed. The commands within that size are answered. One dead letter names the offsets of the rest, which
their senders must send again.
"""

_READERS: dict[int, Callable[[bytes], Any]] = {
    1: lambda packed: gzip.open(io.BytesIO(packed)),  # noqa: SIM115
    # Snappy packs no tighter than 22 to 1, so it can be unpacked whole.
    2: lambda packed: io.BytesIO(snappy_decode(packed)),
    3: lambda packed: lz4.frame.open(io.BytesIO(packed)),
    4: lambda packed: zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True),
}
"""By the codec's number in a batch's attributes."""


def read_whole_batches(consumer: KafkaConsumer, names: Mapping[Topic, str]) -> None:
    """Left alone, the library unpacks whatever it has fetched, and 20 kB of zstd can hold 200 MB."""
    topics = {name: topic for topic, name in names.items()}

    def partition_records(offset: int, address: TopicPartition, fetched: Any, **options: Any) -> Any:
        fetch = _Fetch(fetched, topics.get(address.topic), address.partition, offset)
        return _PartitionRecords(offset, address, fetch, **options)

    consumer._fetcher.PartitionRecords = partition_records


class _PartitionRecords(Fetcher.PartitionRecords):  # type: ignore[misc]
    def _unpack_records(self, *arguments: Any) -> Iterator[Record]:
        try:
            for stand_in in super()._unpack_records(*arguments):
                (records,) = stand_in.value
                for record in records:
                    self.next_fetch_offset = record.offset + 1
                    yield record
        except Exception:
            self.drain()  # Or the next poll would ask this ended generator for records, for ever.
            raise

    def _contains_abort_marker(self, batch: DefaultRecordBatch) -> bool:
        """Compaction can remove a marker and keep its batch, on which the library would raise."""
        return bool(batch.records_count and super()._contains_abort_marker(batch))


class _Fetch:
    """One partition's fetched batches, until enough is unpacked. The library then fetches the rest again."""

    def __init__(self, fetched: Any, topic: Topic | None, partition: int, offset: int) -> None:
        self._fetched = fetched
        self._partition = partition
        self._is_limited = topic is Topic.COMMANDS
        self._is_history = topic is Topic.EVENTS
        self._next_offset = offset
        self._unpacked_bytes = 0

    def next_batch(self) -> Any:
        batch = self._fetched.next_batch() if self._unpacked_bytes < MAX_UNPACKED_BYTES else None
        if batch is not None and self._is_history:
            # Kafka passes over the lost end of a remote segment with no error. Only the offsets show it.
            if batch.base_offset > self._next_offset:
                raise MissingEntriesError(self._partition, self._next_offset, batch.base_offset)
            self._next_offset = batch.next_offset
        return batch if batch is None or batch.is_control_batch else _WholeBatch(batch, self)

    def records_of(self, batch: DefaultRecordBatch) -> Iterator[Record]:
        """Made only as they are polled, since a batch within the limit can hold 900,000."""
        data, count = self._unpack(batch)
        appended_ms = batch.max_timestamp if batch.timestamp_type == batch.LOG_APPEND_TIME else None
        try:
            yield from read_records(
                data, count, self._partition, batch.base_offset, batch.first_timestamp, appended_ms
            )
        except (ValueError, IndexError) as error:
            raise CorruptRecordError(f"the batch at offset {batch.base_offset}: {error}") from error
        if count < batch.records_count:
            notice = (
                b"offsets %d to %d were not read, as their compressed batch unpacks to more than %d bytes"
                % (batch.base_offset + count, batch.last_offset, MAX_UNPACKED_BYTES)
            )
            yield UnreadRecords(self._partition, batch.last_offset, None, notice, batch.max_timestamp)

    def _unpack(self, batch: DefaultRecordBatch) -> tuple[bytes, int]:
        if not (self._is_limited and batch.compression_type):
            batch._maybe_uncompress()
            return bytes(batch._buffer[batch._pos :]), batch.records_count
        data, count = unpack(batch.compression_type, bytes(batch._buffer[batch._pos :]), batch.records_count)
        self._unpacked_bytes += len(data) if count == batch.records_count else MAX_UNPACKED_BYTES
        return data, count


class _WholeBatch(DefaultRecordBatch):  # type: ignore[misc]
    def __init__(self, batch: DefaultRecordBatch, fetch: _Fetch) -> None:
        super().__init__(batch._buffer)
        self._fetch = fetch

    def __iter__(self) -> Iterator[DefaultRecord]:
        """The stand-in moves the position up to the batch, and no further. Its value must have a length."""
        yield DefaultRecord(0, self.base_offset - 1, 0, 0, None, [self._fetch.records_of(self)], [])


def unpack(codec: int, packed: bytes, count: int) -> tuple[bytes, int]:
    """The bytes of those of a batch's `count` records that end within the limit, and how many they are."""
    with _READERS[codec](packed) as reader:
        records: bytes = reader.read(MAX_UNPACKED_BYTES + 1)
    if len(records) <= MAX_UNPACKED_BYTES:
        return records, count
    end = whole = 0
    while True:
        # Each record begins with its length, in at most five bytes. The padding ends one that was cut.
        length, width = decode_varint(bytearray(records[end : end + 5] + b"\0"), 0)
        if end + width + length > MAX_UNPACKED_BYTES:
            return records[:end], whole
        end, whole = end + width + length, whole + 1
