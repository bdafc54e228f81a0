"""One process's shard of an audit: some partitions, or some of the streams of one.

`croupier audit` reads its shard to the end once. The auditor service does so again and again.
"""

import pickle
import time
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, NoReturn

from croupier.archive import Archive
from croupier.archive.segments import DamagedArchiveError
from croupier.audit.blocks import BLOCK_OFFSETS, Block
from croupier.audit.partition import PartitionAudit
from croupier.audit.room import RoomAudit, RoomHistory
from croupier.audit.scope import Scope
from croupier.audit.state import StartedOverError, State
from croupier.decider.commands import ROOM
from croupier.log.interface import MissingEntriesError, ReadableLog
from croupier.log.records import Record, Topic, now_ms

_PROGRESS_EVERY = 2_000
_SAVE_SECONDS = 60
_BLOCKS_READ_AGAIN = 8
"""Limit: an audit with `--state` reads {} old blocks of each partition again."""

Progress = Callable[[float], None]
"""Called with how much was done since its last call."""


class Shard(NamedTuple):
    ends: Mapping[int, int]
    """Its partitions, and how far each is read."""
    taken_ms: int
    """Just before those ends were asked for."""
    lane: int = 0
    lanes: int = 1
    """Processes that read one partition split its streams between them."""


def split_into_shards(whole: Shard, unread: Mapping[int, int], jobs: int, *, in_lanes: bool) -> list[Shard]:
    busy = sorted((number for number in whole.ends if unread[number] > 0), key=lambda number: -unread[number])
    idle = {number: end for number, end in whole.ends.items() if number not in busy}
    if len(busy) >= jobs or not in_lanes or not busy:
        parts: list[dict[int, int]] = [{} for _ in range(max(1, min(jobs, len(busy))))]
        for number in busy:
            min(parts, key=lambda part: sum(map(unread.__getitem__, part)))[number] = whole.ends[number]
        shards = [whole._replace(ends=part) for part in parts]
    else:
        lanes = [jobs // len(busy) + (place < jobs % len(busy)) for place in range(len(busy))]
        shards = [
            Shard({number: whole.ends[number]}, whole.taken_ms, lane, count)
            for number, count in zip(busy, lanes, strict=True)
            for lane in range(count)
        ]
    shards[0] = shards[0]._replace(ends={**shards[0].ends, **idle})
    return shards


def audit_shard(log: ReadableLog, state: State, shard: Shard, scope: Scope, progress: Progress) -> None:
    """`progress` counts offsets."""
    reader = Reader(log, state, scope, lambda offsets: progress(offsets / shard.lanes))
    began_ms = now_ms()
    for number, end in shard.ends.items():
        reader.take(number, shard.lane, shard.lanes)
        for _ in range(_BLOCKS_READ_AGAIN):
            reader.read_blocks_again(began_ms)
        while not reader.read_on({number: end}, shard.taken_ms, _SAVE_SECONDS if state.lasts else None):
            pass
        del reader.partitions[number]


class Reader:
    """Reads the log for the partitions that this process audits."""

    def __init__(self, log: ReadableLog, state: State, scope: Scope, progress: Progress) -> None:
        self._log, self._state, self._scope, self._progress = log, state, scope, progress
        self.partitions: dict[int, PartitionAudit] = {}
        row = state.execute("SELECT saved FROM room").fetchone()
        self._history: RoomHistory = pickle.loads(row[0]) if row else RoomHistory()
        self._saved_offset = self._history.next_offset
        self._room: RoomHistory | None = None
        """The history as it stands, if it has been read since the ends were taken."""

    def take(self, number: int, lane: int = 0, lanes: int = 1) -> None:
        room = RoomAudit(self._room_history, self._log.partitions)
        with self._state.transaction(writes=False):
            audit = PartitionAudit(number, self._log, self._state, self._scope, room, lane, lanes)
        self.partitions[number] = audit

    def read_on(self, ends: Mapping[int, int], taken_ms: int, seconds: float | None = None) -> bool:
        """Audit up to these ends, or for about so long, and save. Returns whether the ends were reached."""
        audits, tails, starts = self.partitions, {}, {}
        for number, audit in audits.items():
            tail = audit.blocks.tail if audit.blocks else None
            if tail and ends[number] <= tail.last:
                self._start_over(number)
            if ends[number] != audit.next_offset:
                starts[number] = tail.last if tail else audit.next_offset
                tails[number] = audit.blocks if tail else None
        if self._state.lasts and starts:
            self._room = None
            self._room_history()  # Now, so that a room's first exclusion does not call for years of records.
        deadline, unfinished = time.monotonic() + (seconds or float("inf")), set[int]()
        reported = sum(audit.next_offset for audit in audits.values())
        for count, record in enumerate(self._records(starts, reports_damage=True)):
            audit = audits[record.partition]
            if tails and (blocks := tails.pop(record.partition, None)):
                if not blocks.is_tail(record):
                    self._start_over(record.partition)
            elif record.offset < ends[record.partition]:
                audit.add(record)
            if count % _PROGRESS_EVERY == _PROGRESS_EVERY - 1:
                before, reported = reported, sum(audit.next_offset for audit in audits.values())
                self._progress(reported - before)
                if time.monotonic() > deadline:
                    unfinished = {number for number in starts if audits[number].next_offset < ends[number]}
                    break
        for number, audit in audits.items():
            if number not in unfinished:
                if tails.get(number):
                    self._start_over(number)
                audit.reach(ends[number], taken_ms)
            audit.save()
        self._progress(sum(audit.next_offset for audit in audits.values()) - reported)
        return not unfinished

    def read_blocks_again(self, before_ms: int) -> None:
        """Of each partition, the block that has gone longest unread, unless all were read since that time."""
        blocks = {number: audit.blocks for number, audit in self.partitions.items() if audit.blocks}
        due = {number: block for number in blocks if (block := blocks[number].longest_unread(before_ms))}
        if not due:
            return
        found, unread = {number: Block(block.first) for number, block in due.items()}, set(due)
        for record in self._records({number: block.first for number, block in due.items()}):
            if record.offset <= due[record.partition].last:
                found[record.partition].add(record)
            else:
                unread.discard(record.partition)
            if not unread:
                break
        for number, block in due.items():
            if found[number] != block:
                self._start_over(number)
        with self._state.transaction():
            for number, block in due.items():
                blocks[number].note_read(block)

    def _start_over(self, number: int) -> NoReturn:
        self._state.start_over()
        raise StartedOverError(
            f"partition {number} no longer holds the records that were audited, so the audit begins again"
        )

    def _room_history(self) -> RoomHistory:
        if self._room is None:
            history = self._history
            for record in self._records({self._log.partition_of(ROOM): history.next_offset}):
                history.add(record)
                if record.offset % _PROGRESS_EVERY == 0:
                    self._progress(0)
            if self._state.lasts and history.next_offset > self._saved_offset + BLOCK_OFFSETS:
                with self._state.transaction():
                    self._state.execute(
                        "REPLACE INTO room (rowid, saved) VALUES (1, ?)", (pickle.dumps(history),)
                    )
                self._saved_offset = history.next_offset
            self._room = history.as_it_stands()
        return self._room

    def _records(self, starts: Mapping[int, int], *, reports_damage: bool = False) -> Iterator[Record]:
        """A damaged file or a lost offset is a failure like any other, after which the audit goes on."""
        if not isinstance(self._log, Archive):
            unread = dict(starts)
            while unread:
                try:
                    for record in self._log.read(Topic.EVENTS, dict(unread)):
                        unread[record.partition] = record.offset + 1
                        yield record
                    break
                except MissingEntriesError as error:
                    unread[error.partition] = error.end
                    if reports_damage:
                        self.partitions[error.partition].fail_to_read(str(error))
            return
        for number, start in starts.items():
            for segment in self._log.segments(number):
                try:
                    if segment.end > start:
                        yield from (record for record in segment.records() if record.offset >= start)
                except DamagedArchiveError as error:
                    if reports_damage:
                        self.partitions[number].fail_to_read(str(error))
