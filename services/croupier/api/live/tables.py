"""A table as it is now, whatever the projector's lag, with one player's own cards."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial
from typing import cast

from croupier.api.live.catching_up import count_unprojected, unprojected
from croupier.api.live.hub import Hub
from croupier.api.problems import Problem, ProblemError
from croupier.contract.entries import Entry
from croupier.contract.records import CardRecord, read_hole_cards
from croupier.decider.fields import MAX_SEATS
from croupier.decider.time import MINUTE_MS, milliseconds
from croupier.errors import CroupierError
from croupier.log.records import Record, Topic, now_ms
from croupier.views.folds.stream import StreamView
from croupier.views.folds.table import TableView
from croupier.views.queries.entries import StoredEntry
from croupier.views.queries.tables import FoldedTable, fold_table
from croupier.views.store.database import Database
from croupier.views.store.packing import pack_stream, unpack_stream
from croupier.views.store.streams import fold_later

RECENT_MINUTES = 5
"""Limit: where histories are private, a viewer or a player sees a table's latest hand for {} minutes after
its end. A feed or a subscription can go back as far, and is otherwise refused with `forbidden`.
"""

FEW_ENTRIES = 10
"""With no more of its entries unprojected, a table is simply folded again for each caller."""

_MAX_KEPT_FOLDS = 2_000
_RECENT_RECORDS = 1_000
_FIRST_WINDOW = 500
_MAX_RECORDS_READ = 200_000
_CLOCK_SLACK_MS = MINUTE_MS


class _KeptFold:
    """A table that is far ahead of the projector. Its unprojected entries are folded once for all who ask."""

    def __init__(self, database: Database, table: str) -> None:
        self._database, self._table = database, table
        self._lock = threading.Lock()
        self._offset = -1
        """Of the last record that `_saved` includes."""
        self._saved = b""
        self._last_hand: list[StoredEntry] = []

    def now(self, later: list[Record]) -> FoldedTable | None:
        with self._lock:
            folded = self._go_on(later) if later[0].offset <= self._offset else None
            folded = folded or fold_table(self._database, self._table, later)
            if folded and later[-1].offset > self._offset:
                self._saved = pack_stream(StreamView(folded.seq, table=folded.view))
                self._offset, self._last_hand = later[-1].offset, folded.last_hand
            return folded

    def _go_on(self, later: list[Record]) -> FoldedTable | None:
        """None if an entry of the latest hand was not kept, as when cards are shown long after it."""
        stream = unpack_stream(self._saved)
        new = fold_later(stream, self._table, (each for each in later if each.offset > self._offset))
        entries = [
            StoredEntry(self._table, seq, each.partition, each.offset, each.value) for seq, each in new
        ]
        view = cast(TableView, stream.table)
        first, last = (view.hand.first_seq, stream.seq) if view.hand else view.last_hand_seqs or (1, 0)
        last_hand = [each for each in (*self._last_hand, *entries) if first <= each.seq <= last]
        return FoldedTable(view, stream.seq, last_hand) if len(last_hand) == last - first + 1 else None


_kept_fold = lru_cache(_MAX_KEPT_FOLDS)(_KeptFold)


def fold_now(hub: Hub, database: Database, table: str) -> FoldedTable:
    """The caller may change what it gets."""
    later = unprojected(hub, database, table)
    fold = (
        _kept_fold(database, table).now if len(later) > FEW_ENTRIES else partial(fold_table, database, table)
    )
    if folded := fold(later):
        return folded
    raise ProblemError(Problem.NOT_FOUND, f"there is no table {table}")


def fold_unprojected(hub: Hub, database: Database, seconds: float) -> None:
    """Folds the tables that are far ahead of the projector before anyone asks, for at most about so long.

    A failure only leaves the rest of the work to whoever asks for a table.
    """
    deadline = time.monotonic() + seconds
    with suppress(CroupierError):
        for stream, entries in count_unprojected(hub, database).most_common(_MAX_KEPT_FOLDS):
            if entries <= FEW_ENTRIES or time.monotonic() > deadline:
                return
            with suppress(ProblemError):  # It is not a table.
                fold_now(hub, database, stream)


def recent_from_ms() -> int:
    return now_ms() - RECENT_MINUTES * MINUTE_MS


def is_recent(entry: Entry) -> bool:
    return milliseconds(entry.at) >= recent_from_ms()


def without_old_hand(table: FoldedTable) -> FoldedTable:
    """A table that has stopped dealing would otherwise show its last hand to everyone, for ever."""
    is_old = table.view.hand is None and table.last_hand and not is_recent(table.last_hand[-1].read())
    return table._replace(last_hand=[]) if is_old else table


def own_cards(hub: Hub, table: FoldedTable, player: str | None) -> CardRecord | None:
    """The player's cards in the hand in play, if they were dealt in. Reading them needs no key."""
    state = table.view.state
    if player is None or not state.in_hand(player):
        return None
    return find_hole_cards(
        hub, table.view.id, state.hands, player, milliseconds(table.last_hand[0].read().at)
    )


def recent_cards(
    hub: Hub, table: str, hand: int, player: str, count: int = _RECENT_RECORDS
) -> CardRecord | None:
    """The player's cards, if they are among the table's last `count` card records that are in memory."""
    records = hub.recent(Topic.CARDS).latest(hub.log.partition_of(table), table.encode(), count)
    return _find_in(records, table, hand, player)


def find_hole_cards(hub: Hub, table: str, hand: int, player: str, started_ms: int) -> CardRecord | None:
    """Looks further and further back in the cards topic. Everyone who looks shares what is read."""
    if found := recent_cards(hub, table, hand, player, MAX_SEATS):
        return found
    recent, partition = hub.recent(Topic.CARDS), hub.log.partition_of(table)
    end, window = recent.ends[partition], _FIRST_WINDOW
    while window <= _MAX_RECORDS_READ:
        start = max(0, end - window)
        records = recent.read_since(partition, start, table.encode())
        if found := _find_in(reversed(records), table, hand, player):
            return found
        oldest = recent.read_since(partition, start)[:1]
        if start == 0 or (oldest and oldest[0].appended_ms < started_ms - _CLOCK_SLACK_MS):
            break
        window *= 4
    # The entry that dealt them can reach this process a moment before they do.
    return _find_in(hub.log.read(Topic.CARDS, {partition: end}), table, hand, player)


def _find_in(records: Iterable[Record], table: str, hand: int, player: str) -> CardRecord | None:
    dealt = (read_hole_cards(record.value) for record in records if record.key == table.encode())
    return next((cards for cards in dealt if (cards.hand, cards.player) == (hand, player)), None)
