"""Finds the streams that have entries since a time, and where they begin, so that the rest go unread.

An entry can be decided again only from its stream's state, so each of these streams is read from its start.
"""

from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import partial

from croupier.archive.segments import DamagedArchiveError
from croupier.audit.partition import stream_of
from croupier.audit.scope import Scope
from croupier.contract.entries import Entry, UnreadableEntryError, read_entry
from croupier.contract.events import MessageReceived
from croupier.decider.commands import ROOM
from croupier.decider.time import SECOND_MS, milliseconds
from croupier.log.interface import MissingEntriesError, ReadableLog
from croupier.log.records import Record, Topic

_SKEW_MS = 10 * SECOND_MS
"""Twice what a dealer lets its clock differ from the log's."""
_STEP = 512


def narrowed(log: ReadableLog, scope: Scope, ends: dict[int, int]) -> Scope:
    """Streams that are named, and those of an earlier report, are checked whether or not they are in play."""
    if scope.since and not scope.streams and not scope.earlier:
        with suppress(DamagedArchiveError, MissingEntriesError):  # The audit of everything names the damage.
            return _narrowed(log, scope, scope.since, ends)
    return scope


def _narrowed(log: ReadableLog, scope: Scope, since: str, ends: dict[int, int]) -> Scope:
    starts = {}
    for number, end in ends.items():
        steps = range(0, end, _STEP)
        first_late = bisect_left(steps, True, key=partial(_is_late, log, number, since))
        starts[number] = max(0, first_late - 1) * _STEP
    if not any(starts.values()):
        return scope
    active: set[str] = set()
    senders: set[str] = set()
    names_room = False
    for record in log.read(Topic.EVENTS, starts):
        name = stream_of(record)
        if name is None or (name in active and MessageReceived.type.encode() not in record.value):
            continue
        entry = _entry(record)
        if entry is None or scope.has_time(entry.at):
            active.add(name)
            names_room |= bool(entry and entry.room) or name.startswith(ROOM)
            if entry and (received := entry.first(MessageReceived)):
                senders.add(received.sender)
    active |= senders
    if names_room:  # What a partition knew of the room follows from all the entries of its copy.
        return replace(scope, active=frozenset(active | {ROOM}))
    by_partition = defaultdict(set)
    for name in active:
        by_partition[log.partition_of(name)].add(name.encode())
    for number, keys in by_partition.items():
        starts[number] = _start_of(log, number, keys, starts[number])
    return replace(scope, active=frozenset(active), starts=starts)


def _is_late(log: ReadableLog, partition: int, since: str, offset: int) -> bool:
    """By either clock, the log's or the dealer's, so that a false time in an entry hides no other."""
    for record in log.read(Topic.EVENTS, {partition: offset}):
        entry = _entry(record)
        return record.appended_ms >= milliseconds(since) - _SKEW_MS or entry is None or entry.at >= since
    return True


def _start_of(log: ReadableLog, partition: int, keys: set[bytes], start: int) -> int:
    """An offset at or before the first entry of each of these streams. It looks back ever further."""
    step, end = _STEP, None
    while start:
        seen = set()
        for record in log.read(Topic.EVENTS, {partition: start}):
            if end is not None and record.offset >= end:
                break
            if record.key in keys and record.key not in seen:
                seen.add(record.key)
                if (entry := _entry(record)) and entry.prev is None:
                    keys.remove(record.key)
            if not keys:
                return start
        start, end, step = max(0, start - step), start, 4 * step
    return 0


def _entry(record: Record) -> Entry | None:
    try:
        return read_entry(record.value)
    except UnreadableEntryError:
        return None
