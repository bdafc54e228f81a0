"""Checkpoints: the rows of a partition's store, packed into sealed parts, and a marker for what they cover.

A series begins with every row, and each later checkpoint adds the rows that changed. Once the additions are
larger than the series' first checkpoint, a new series begins. So recovery reads a bounded tail of the topic
however far behind compaction is, and compaction frees the rest. Checkpoints are only a cache.

A checkpoint may take many transactions, and the marker names only a whole checkpoint. Two sets of record
keys take turns, so that the old series stays readable until the new series is whole.

A checkpoint is also evidence: a dealer stops if the events topic lacks what a checkpoint covers. A dealer
loads no checkpoint of a rules version that it does not know.
"""

import json
import secrets
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields

import msgspec
from pydantic import TypeAdapter

from croupier.dealer.position import InputPosition
from croupier.decider.time import DAY_MS
from croupier.engine import RULES_VERSION
from croupier.log.records import Record, Topic, Write
from croupier.proof.keys import Ring
from croupier.proof.seals import key_id_of, seal, unseal
from croupier.streams.snapshots import Streams, read_snapshot
from croupier.streams.store import StoredRow

FORMAT = 3
"""Of the parts. A line is a row of the store.

In format 2 an id's row has the time when it was received. In format 1 a line is a name and a snapshot.
"""
MARKER_KEY = b"marker"
CHECKPOINT_BYTES = 1_000_000
"""The least that a partition writes in entries between checkpoints."""
PART_BYTES = 600_000

_UNPACK_BYTES = 50_000


@dataclass(slots=True)
class Series:
    """The parts of the snapshots topic that hold a partition's store."""

    series: str = ""
    series_offset: int = 0
    """No part lies before this."""
    parts: int = 0
    first_bytes: int = 0
    added_bytes: int = 0
    format: int = 1
    second_keys: bool = False

    def part_key(self, number: int) -> bytes:
        return b"part-%d%b" % (number, b"b" if self.second_keys else b"")

    def continued(self, end_offset: int) -> "Series":
        """What the next checkpoint is written to: a copy of this series, or a new one."""
        if self.format == FORMAT and self.added_bytes < self.first_bytes:
            return Series(*(getattr(self, each.name) for each in fields(Series)))
        second_keys = self.parts > 0 and not self.second_keys
        return Series(secrets.token_hex(8), end_offset, format=FORMAT, second_keys=second_keys)


@dataclass(slots=True, kw_only=True)
class Marker(Series):
    position: InputPosition
    alive_ms: int = 0
    """When a dealer last served this partition."""
    events_offset: int = 0
    """The snapshots hold every entry before this."""
    events_end: int = 0
    """The events topic reached at least this far."""
    fingerprint_keys: dict[str, int] = field(default_factory=dict)
    """For each deck key, when the last command that it may have fingerprinted was received."""

    def cover(self, series: Series, events_offset: int) -> None:
        for each in fields(Series):
            setattr(self, each.name, getattr(series, each.name))
        self.events_offset = events_offset

    def note_fingerprint(self, key_id: str, received_ms: int) -> None:
        self.fingerprint_keys[key_id] = max(received_ms, self.fingerprint_keys.get(key_id, 0))


@dataclass(slots=True)
class _WrittenMarker:
    """A marker, in a form that no dealer of earlier rules takes for one.

    Such a dealer would load the snapshots without the fields that it does not know, and deal on. Instead it
    folds from the start, and stops at the first entry of the later rules.
    """

    rules: int
    marker: Marker


_MARKER: TypeAdapter[_WrittenMarker | Marker] = TypeAdapter(_WrittenMarker | Marker)
"""Up to version 2 of the rules, a marker was written bare."""


class Checkpoints:
    def __init__(self, partition: int, deck: Ring) -> None:
        self._partition = partition
        self.deck = deck

    def write_part(self, series: Series, content: bytes) -> Write:
        """The next part of the series, which then counts it."""
        key = series.part_key(series.parts)
        series.parts += 1
        return self._write(key, content, series)

    def write_marker(self, marker: Marker) -> Write:
        return self._write(MARKER_KEY, _MARKER.dump_json(_WrittenMarker(RULES_VERSION, marker)), Series())

    def read_marker(self, record: Record) -> Marker:
        written = _MARKER.validate_json(self._read(MARKER_KEY, record.value, Series()))
        if isinstance(written, Marker):
            return written
        if written.rules > RULES_VERSION:
            raise ValueError(f"the marker is of version {written.rules} of the rules")
        return written.marker

    def load_parts(self, marker: Marker, latest: Mapping[bytes, bytes], streams: Streams) -> Iterator[int]:
        """Fill `streams` a little at a time, and yield the size of each step."""
        keys = map(marker.part_key, range(marker.parts))
        for lines in _unpack(self._read(key, latest[key], marker) for key in keys):
            streams.snapshots.put(
                _row(line, marker) if marker.format > 1 else _old_row(line, marker) for line in lines
            )
            yield sum(map(len, lines))
        yield from streams.load_live()

    def _write(self, key: bytes, content: bytes, series: Series) -> Write:
        sealed = seal(self.deck, content, self._place(key, series))
        return Write(Topic.SNAPSHOTS, self._partition, key, sealed.encode())

    def _read(self, key: bytes, sealed: bytes, series: Series) -> bytes:
        return unseal(self.deck, sealed.decode(), self._place(key, series))

    def _place(self, key: bytes, series: Series) -> str:
        return f"snapshots {series.format}/{self._partition}/{series.series}/{key.decode()}"


def pack(rows: Iterable[StoredRow]) -> tuple[bytes, int]:
    """The packed rows, and their size before packing."""
    lines = b"".join(b"%b\t%b\n" % (msgspec.json.encode(row[:-1]), row.value) for row in rows)
    return zlib.compress(lines, level=1), len(lines)


def _unpack(parts: Iterable[bytes]) -> Iterator[list[bytes]]:
    """A few lines at a time. A pack may end anywhere in a part, and a line may span many."""
    unpacker, text = zlib.decompressobj(), bytearray()
    for part in parts:
        for start in range(0, len(part), _UNPACK_BYTES):
            packed, searched = part[start : start + _UNPACK_BYTES], len(text)
            while packed:
                text += unpacker.decompress(packed)
                packed = unpacker.unused_data
                if unpacker.eof:
                    unpacker = zlib.decompressobj()
            end = text.rfind(b"\n", searched) + 1
            yield bytes(text[:end]).splitlines()
            del text[:end]


def _row(line: bytes, marker: Marker) -> StoredRow:
    columns, _, value = line.partition(b"\t")
    stream, command, live, time_ms = msgspec.json.decode(columns)
    return StoredRow(stream, command, live, time_ms + DAY_MS if marker.format == 2 else time_ms, value)


def _old_row(line: bytes, marker: Marker) -> StoredRow:
    name, _, snapshot = line.partition(b"\t")
    stream = read_snapshot(snapshot)
    for answered in stream.ids:
        marker.note_fingerprint(key_id_of(answered.fingerprint), answered.received_ms)
    return StoredRow(json.loads(name), "", stream.is_live, 0, snapshot)
