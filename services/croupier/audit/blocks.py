"""Notices that records which were audited have since been changed or removed.

A lasting state keeps a hash of each block of a partition's records. An auditor reads the blocks again in
turn, and checks that the last record is still in its place whenever it reads on.
"""

from dataclasses import dataclass
from hashlib import sha256

from croupier.audit.state import State
from croupier.log.records import Record, now_ms

BLOCK_OFFSETS = 2_000
"""Limit: an audit's state keeps one hash for each block of {} offsets. A rewritten record is noticed when its
block is read again.
"""


@dataclass(slots=True)
class Block:
    first: int
    last: int = -1
    digest: bytes = b""

    def add(self, record: Record) -> None:
        place = b"%b %d %d %b" % (self.digest, record.offset, len(record.value), record.key or b"")
        self.last, self.digest = record.offset, sha256(place + record.value).digest()


class Blocks:
    """Those of one partition. The last record is also a block by itself, under the `first` of -1."""

    def __init__(self, state: State, partition: int) -> None:
        self._state, self._partition = state, partition
        latest = self._select("first >= 0 ORDER BY first DESC")
        self._unsaved = [latest or Block(0)]
        self.tail = self._select("first = -1")
        self._first_record: Record | None = None
        self._last_record: Record | None = None

    def add(self, record: Record) -> None:
        block = self._unsaved[-1]
        if block.last < 0:
            self._first_record = record
        if block.last - block.first >= BLOCK_OFFSETS:
            self._unsaved.append(block := Block(block.last + 1))
        block.add(record)
        self._last_record = record

    def save(self) -> None:
        if self._first_record:
            self._state.keep_first_record(self._first_record.value)
            self._first_record = None
        if self._last_record:
            self.tail = _block_of(self._last_record)
            self._state.execute_many(
                "INSERT INTO blocks VALUES (?, ?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET last = excluded.last, digest = excluded.digest",
                (
                    (self._partition, block.first, block.last, block.digest, now_ms())
                    for block in (*self._unsaved, self.tail)
                ),
            )
            self._unsaved, self._last_record = self._unsaved[-1:], None

    def is_tail(self, record: Record) -> bool:
        return _block_of(record) == self.tail

    def longest_unread(self, before_ms: int) -> Block | None:
        return self._select(f"first >= 0 AND read_ms < {before_ms} ORDER BY read_ms, first")

    def note_read(self, block: Block) -> None:
        statement = "UPDATE blocks SET read_ms = ? WHERE partition = ? AND first = ?"
        self._state.execute(statement, (now_ms(), self._partition, block.first))

    def _select(self, clause: str) -> Block | None:
        query = f"SELECT first, last, digest FROM blocks WHERE partition = ? AND {clause} LIMIT 1"
        row = self._state.execute(query, (self._partition,)).fetchone()
        return Block(*row) if row else None


def _block_of(record: Record) -> Block:
    block = Block(-1)
    block.add(record)
    return block
