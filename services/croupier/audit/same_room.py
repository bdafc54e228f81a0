"""Keeps a state from being used with the wrong log, as after a slip in `--prefix` or `--archive`.

The audit would take that log for a rewritten history. It would begin again, and keep the failures for good.

A room is known by the first record of each partition. A restored room begins with one of those records too.
A log at the state's own address is never refused, so a history that is replaced there is a failure.
"""

from contextlib import suppress

from croupier.archive import Archive
from croupier.archive.segments import DamagedArchiveError
from croupier.audit.state import State
from croupier.errors import SettingError
from croupier.log.interface import MissingEntriesError, ReadableLog
from croupier.log.records import Topic


def require_same_room(state: State, log: ReadableLog, address: str) -> None:
    saved = state.address
    if saved and saved != address:
        if state.has_first_records() and not _begins_alike(state, log):
            raise SettingError(
                f"{state.folder} holds the audit of {saved}, and {address} is not that room:"
                " name the right log, or give another --state"
            )
        if isinstance(log, Archive) and _is_behind(state, log):
            raise SettingError(
                f"{state.folder} holds the audit of {saved}, which has gone beyond the archive {address}:"
                " audit the archive without --state"
            )
    if not (saved and isinstance(log, Archive)):
        state.address = address


def _begins_alike(state: State, log: ReadableLog) -> bool:
    for number in range(log.partitions):
        with suppress(MissingEntriesError, DamagedArchiveError):
            first = next(iter(log.read(Topic.EVENTS, {number: 0})), None)
            if first and state.is_first_record(first.value):
                return True
    return False


def _is_behind(state: State, archive: Archive) -> bool:
    ends = archive.ends(Topic.EVENTS)
    tails = state.execute("SELECT partition, last FROM blocks WHERE first = -1")
    return any(ends.get(number, 0) <= last for number, last in tails.fetchall())
