"""A stream that is loaded is what was folded, though not every entry is saved."""

from sqlalchemy import select

from croupier.contract.entries import read_entry
from croupier.log.records import Topic
from croupier.views.folds.changes import Changes
from croupier.views.folds.stream import StreamView
from croupier.views.projection import Projection
from croupier.views.store import schema
from croupier.views.store.packing import unpack_stream
from croupier.views.store.streams import load_streams
from tests.support.cutting import CuttingRoom
from tests.support.models import stored_entries


def hands_loaded_as_folded(database):
    """Compares every stream with a fold of all its entries, and returns the hands as they were saved."""
    folded = {}
    for stored in stored_entries(database):
        folded.setdefault(stored.stream, StreamView()).fold(stored.read(), stored.record, Changes())
    with database.reading() as connection:
        assert load_streams(connection, list(folded)) == folded
        tables = [unpack_stream(state).table for state in connection.scalars(select(schema.streams.c.state))]
    return [table.hand for table in tables if table and table.hand]


def test_a_hand_in_play_is_loaded_from_its_entries(database, played):
    projection, saved = Projection(database), []
    for end in range(7, 200, 7):
        projection.apply(played[0][:end])
        saved += hands_loaded_as_folded(database)
    assert saved


def test_a_cut_saves_no_state_and_is_loaded_all_the_same(database):
    room, view = CuttingRoom().up_to_a_cut().play().cut("ana"), StreamView()
    entries = [(read_entry(record), record) for record in room.records]
    saves = [(entry.request["type"], view.fold(entry, record, Changes())) for entry, record in entries]
    assert {is_saved for kind, is_saved in saves if kind == "cut"} == {False}

    projection, records = Projection(database), list(room.log.read(Topic.EVENTS, {0: 0}))
    for end in range(1, len(records) + 1):
        projection.apply(records[:end])
        hands_loaded_as_folded(database)
