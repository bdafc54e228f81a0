"""The streams of one partition, each with its latest snapshot and the records since.

Those two can make a stream again exactly as the log has it, should a decider fail half-way. A stream that is
not live leaves memory at its next snapshot, and is read back from the store when a request names it.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import field, fields, make_dataclass
from typing import Any

import msgspec
from pydantic import TypeAdapter

from croupier.contract.entries import Entry, read_entry
from croupier.streams.command_ids import Answered
from croupier.streams.kinds import KIND_NAMED, KIND_OF
from croupier.streams.mailbox import Mailbox
from croupier.streams.store import SnapshotStore, StoredRow
from croupier.streams.stream import Stream

MAX_HELD_IDS = 64
"""A snapshot holds no more of the ids that last for days. They then get rows of their own."""
MAX_HELD_SENDERS = 64
"""A snapshot counts the messages of no more senders to which the stream sends nothing. Those then get rows.

Every table and tournament that holds money is such a sender to the room. Its count is kept for ever, as its
own last snapshot is, since a message that came again and was taken for a new one would be paid twice.
"""
_SENDER_MARK = "\n"
"""Before a sender's name in the key of its row. No command's id has this character."""
_FOR_EVER_MS = 2**62

_STORED = [each for each in fields(Stream) if each.compare and each.name != "state"]
# A snapshot holds the state under the name of its kind, as in `"table": {...}`.
_Snapshot = make_dataclass(
    "Snapshot",
    [(each.name, each.type, copy(each)) for each in _STORED]
    + [(name, kind.state | None, field(default=None)) for name, kind in KIND_NAMED.items()],
)
_SNAPSHOT = TypeAdapter[Any](_Snapshot)
_ANSWERED = TypeAdapter(Answered)


def write_snapshot(stream: Stream) -> bytes:
    """msgspec takes under half of pydantic's time. A test allows a state only the types that both know."""
    state = {KIND_OF[type(stream.state)].name: stream.state} if stream.state else {}
    return msgspec.json.encode(_Snapshot(**_stored_fields(stream), **state))


def read_snapshot(snapshot: bytes) -> Stream:
    stored = _SNAPSHOT.validate_json(snapshot)
    states = filter(None, (getattr(stored, name) for name in KIND_NAMED))
    return Stream(**_stored_fields(stored), state=next(states, None))


def _stored_fields(stream: object) -> dict[str, Any]:
    return {each.name: getattr(stream, each.name) for each in _STORED}


def first_answer(store: SnapshotStore, stream: Stream, command: str, received_ms: int) -> Answered | None:
    """How the stream answered this id, if it still remembers."""
    answered = stream.ids.find(command, received_ms)
    if answered is None and stream.has_stored_ids and (row := store.find(stream.id, command)):
        answered = _ANSWERED.validate_json(row)
        return answered if received_ms <= answered.kept_until_ms else None
    return answered


def take_lasting_ids(stream: Stream) -> list[StoredRow]:
    """Take them out of memory, as rows that the caller must store."""
    lasting, stream.ids.lasting, stream.has_stored_ids = stream.ids.lasting, {}, True
    return [
        StoredRow(stream.id, command, False, answered.kept_until_ms, msgspec.json.encode(answered))
        for command, answered in lasting.items()
    ]


def _take_senders(stream: str, mailbox: Mailbox) -> list[StoredRow]:
    """If there are too many, take them out of memory, as rows that the caller must store."""
    senders = [name for name in mailbox.received if name not in mailbox.sent]
    return [
        StoredRow(stream, _SENDER_MARK + name, False, _FOR_EVER_MS, b"%d" % mailbox.received.pop(name))
        for name in (senders if len(senders) > MAX_HELD_SENDERS else ())
    ]


class Streams:
    def __init__(self) -> None:
        self.snapshots = SnapshotStore()
        self._streams: dict[str, Stream] = {}
        self._sizes: dict[str, int] = {}
        """Of the snapshots of the streams in memory."""
        self._since: dict[str, list[bytes]] = {}
        self.record_bytes = 0
        """The size of the records since the snapshots, which recovery would have to fold."""
        self.stale_bytes = 0
        """The size of the snapshots that they outdate, which a checkpoint would have to write again."""

    def __iter__(self) -> Iterator[Stream]:
        """Those in memory, among which is every live one."""
        return iter(self._streams.values())

    def __contains__(self, name: str) -> bool:
        """Whether it is in memory."""
        return name in self._streams

    def __getitem__(self, name: str) -> Stream:
        return self._streams.get(name) or self._load(name)

    def load_live(self) -> Iterator[int]:
        """Read the store's live streams into memory, and yield the size of each."""
        for snapshot in self.snapshots.live():
            self._hold(snapshot)
            yield len(snapshot)

    def first_answer(self, stream: Stream, command: str, received_ms: int) -> Answered | None:
        return first_answer(self.snapshots, stream, command, received_ms)

    def received(self, stream: Stream, sender: str) -> int:
        """How many of the sender's messages the stream has applied."""
        if stream.mailbox and sender in stream.mailbox.received:
            return stream.mailbox.received[sender]
        return int(self.snapshots.find(stream.id, _SENDER_MARK + sender) or 0)

    def fold(self, record: bytes) -> Entry:
        entry = read_entry(record, every_event=True)
        self[entry.stream].fold(entry, record)
        self.note(entry.stream, record)
        return entry

    def note(self, name: str, record: bytes | None = None) -> None:
        """The stream has changed, by this record or by an acknowledgement."""
        since = self._since.get(name)
        if since is None:
            since = self._since[name] = []
            self.stale_bytes += self._sizes.get(name, 0)
        if record is not None:
            since.append(record)
            self.record_bytes += len(record)

    def refold(self, name: str) -> Stream:
        stream = self._load(name)
        for record in self._since.get(name, ()):
            stream.fold(read_entry(record), record)
        return stream

    def take_snapshots(self) -> None:
        """Store the streams that have changed, and keep only the live ones in memory."""
        self.snapshots.put(row for name in self._since for row in self._rows(self._streams[name]))
        self._since, self.record_bytes, self.stale_bytes = {}, 0, 0
        for name in [stream.id for stream in self if not stream.is_live]:
            del self._streams[name]
            self._sizes.pop(name, None)

    def _load(self, name: str) -> Stream:
        if snapshot := self.snapshots.find(name):
            return self._hold(snapshot)
        stream = self._streams[name] = Stream(name)
        return stream

    def _hold(self, snapshot: bytes) -> Stream:
        stream = read_snapshot(snapshot)
        self._streams[stream.id], self._sizes[stream.id] = stream, len(snapshot)
        return stream

    def _rows(self, stream: Stream) -> Iterator[StoredRow]:
        if len(stream.ids.lasting) > MAX_HELD_IDS:
            yield from take_lasting_ids(stream)
        if stream.mailbox:
            yield from _take_senders(stream.id, stream.mailbox)
        snapshot = write_snapshot(stream)
        self._sizes[stream.id] = len(snapshot)
        yield StoredRow(stream.id, "", stream.is_live, 0, snapshot)
