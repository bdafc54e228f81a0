"""Saving and loading the state of streams' folds.

A state is saved as compressed JSON. A table's state is not saved for each action.

A tournament's state grows with its field, so the state is saved after one entry for each eight entrants, and
a reader folds the entries since. Lists and pages read a small summary, which is always saved.
"""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, false, func, literal, select

from croupier.contract.entries import read_entry, seq_before
from croupier.decider.time import milliseconds
from croupier.log.records import Record
from croupier.proof import chain
from croupier.views.folds.changes import Changes, Leaderboard, join_labels
from croupier.views.folds.lobby import LOBBY_ROW, lobby_row
from croupier.views.folds.stream import StreamView
from croupier.views.folds.summary import SUMMARY, summary_of
from croupier.views.store.bulk import OnConflict, among, upsert
from croupier.views.store.columns import Name
from croupier.views.store.database import Database
from croupier.views.store.entries import LAST_SEQ, entries_between, read_ranges
from croupier.views.store.packing import pack_stream, unpack_stream
from croupier.views.store.schema import streams
from croupier.views.terms import game_words

MAX_KEPT_TOURNAMENTS = 100
_ENTRANTS_SAVED_FOR_AN_ENTRY = 8
"""A tournament's state grows with its field, so a large one is saved seldom. Its summary always is."""


def load_streams(connection: Connection, ids: Sequence[str]) -> dict[str, StreamView]:
    """Each as last saved, with its later entries folded in. One that has had no entry is blank."""
    wanted = streams.c.stream == ids[0] if len(ids) == 1 else among(connection, streams.c.stream, ids)
    saved = connection.execute(select(streams.c.stream, streams.c.state).where(wanted))
    loaded = {stream: unpack_stream(state) for stream, state in saved}
    if loaded:
        counted_already = Changes()
        for tail in read_ranges(
            connection, [(name, each.seq + 1, LAST_SEQ) for name, each in loaded.items()]
        ):
            for stored in tail:
                loaded[stored.stream].fold(stored.read(), stored.record, counted_already)
    return {stream: loaded.get(stream) or StreamView() for stream in ids}


def fold_later(stream: StreamView, name: str, later: Iterable[Record]) -> list[tuple[int, Record]]:
    """Folds those of the log's records that come next in the stream, and returns each with its `seq`."""
    folded, unwritten = [], Changes()
    for record in later:
        entry = read_entry(record.value)
        if entry.stream == name and seq_before(entry) == stream.seq:
            stream.fold(entry, record.value, unwritten)
            folded.append((entry.seq, record))
    return folded


@dataclass(slots=True)
class _Kept:
    stream: StreamView
    """It may be ahead of the database, by entries from the log."""
    stored: tuple[int, str | None]
    """The `seq` and the hash of the last of its entries that the database was seen to have."""


@contextmanager
def shared_stream(database: Database, name: str, later: Iterable[Record] = ()) -> Iterator[StreamView]:
    """Only read it. A tournament is kept between calls, since a large one is slow to load."""
    query = select(streams.c.seq).where(streams.c.stream == name, streams.c.listing == "tournament")
    with database.reading() as connection:
        saved_seq = connection.scalar(query) or 0
    lock, slot = _shared(database, name) if saved_seq else (threading.Lock(), [])
    with lock:
        kept = slot.pop() if slot else None
        with database.reading() as connection:
            if kept is None or not _catch_up(connection, name, kept, saved_seq):
                stream = load_streams(connection, [name])[name]
                kept = _Kept(stream, (stream.seq, stream.link))
        fold_later(kept.stream, name, later)
        slot.append(kept)
        yield kept.stream


@lru_cache(MAX_KEPT_TOURNAMENTS)
def _shared(database: Database, name: str) -> tuple[threading.Lock, list[_Kept]]:
    return threading.Lock(), []


def _catch_up(connection: Connection, name: str, kept: _Kept, saved_seq: int) -> bool:
    """False if loading is quicker, or if the database has been rebuilt and lacks the kept stream's chain."""
    stream, unwritten = kept.stream, Changes()
    if stream.seq < saved_seq:
        return False
    entries = entries_between(connection, name, kept.stored[0], LAST_SEQ)
    if not entries:
        return saved_seq == kept.stored[0]  # `--keep-days` removes entries, and leaves the state.
    if chain.link(entries[0].record) != kept.stored[1]:
        return False
    for stored in entries[1:]:
        if stored.seq > stream.seq:
            if (entry := stored.read()).prev != stream.link:
                return False
            stream.fold(entry, stored.record, unwritten)
        elif stored.seq == stream.seq and chain.link(stored.record) != stream.link:
            return False
    kept.stored = entries[-1].seq, chain.link(entries[-1].record)
    return True


def save_streams(connection: Connection, changed: Mapping[str, StreamView]) -> None:
    rows = [(name, *_saved_columns(stream), *_listing_columns(stream)) for name, stream in changed.items()]
    upsert(connection, streams, rows, OnConflict.REPLACE)


def _saved_columns(stream: StreamView) -> tuple[int | None, bytes | None, str | None]:
    summary = None
    if view := stream.tournament:
        summary = SUMMARY.dump_json(summary_of(view, stream.seq)).decode()
        paid_for = (stream.seq - stream.saved_seq) * _ENTRANTS_SAVED_FOR_AN_ENTRY
        if paid_for < len(view.state.entries) and not view.state.closed:
            return None, None, summary
    stream.saved_seq = stream.seq
    return stream.seq, pack_stream(stream), summary


def has_label(labels: ColumnElement[str], label: str) -> ColumnElement[bool]:
    """Not by LIKE, which ignores case on SQLite."""
    return (
        false()
        if "\n" in label
        else func.replace(labels, literal(join_labels([label]), Name()), "") != labels
    )


def _listing_columns(stream: StreamView) -> tuple[Any, ...]:
    """What the lobby and the list of tournaments need, without reading the state."""
    if table := stream.table:
        game, settings = table.game, table.state.settings
        return (
            *("closed_table" if table.state.closed else "table", table.status, table.play, table.currency),
            *(settings.tournament, join_labels(settings.labels), milliseconds(table.opened_at)),
            join_labels(game_words(game)),
            Leaderboard.stakes_of(game.structure, game.small_blind, game.big_blind),
            table.free_seats,
            table.hand_in_play,
            LOBBY_ROW.serializer.to_json(lobby_row(table)).decode(),
            *(None,) * 2,
        )
    if tournament := stream.tournament:
        start = tournament.started_at or tournament.settings.starts_at
        return (
            *("tournament", tournament.status, None, tournament.settings.currency),
            *(None, join_labels(tournament.settings.labels), milliseconds(tournament.opened_at)),
            *(None,) * 5,
            *(tournament.settings.buy_in, milliseconds(start) if start else 0),
        )
    return (None,) * 14
