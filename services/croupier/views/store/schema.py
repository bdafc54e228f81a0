"""The tables. Times are milliseconds since 1970, and a `quarter` counts quarter hours from then.

A change here needs a migration, and a test fails until it has one.
"""

from typing import Any

from sqlalchemy import Column, Index, Integer, LargeBinary, MetaData, PrimaryKeyConstraint, Table, Text, func

from croupier.views.store.columns import Name, Total, Whole

metadata = MetaData()


def _table(name: str, key: str, optional: str = "", /, **types: Any) -> Table:
    """`key` and `optional` are names of columns, with spaces between."""
    columns = [
        Column(column, kind, nullable=column in optional.split(), autoincrement=False)
        for column, kind in types.items()
    ]
    return Table(
        name, metadata, *columns, PrimaryKeyConstraint(*key.split()), sqlite_with_rowid=_is_wide(types)
    )


def _is_wide(types: dict[str, Any]) -> bool:
    return not {Text, LargeBinary}.isdisjoint(types.values())


# fmt: off
positions = _table(
    "positions", "partition",
    partition=Whole, next_offset=Whole, link=Name, at=Whole, projected_at=Whole,
)
rebuilds = _table("rebuilds", "started_at", started_at=Whole)

entries = _table(
    "entries", "stream seq",
    stream=Name, seq=Whole, partition=Whole, offset=Whole, at=Whole, record=LargeBinary,
)
mentions = _table(
    "mentions", "kind player at stream seq",
    kind=Name, player=Name, at=Whole, stream=Name, seq=Whole,
)
streams = _table(
    "streams", "stream", "listing status play currency tournament labels opened_at",
    stream=Name, seq=Whole, state=Text,
    listing=Name, status=Name, play=Name, currency=Name, tournament=Name, labels=Name, opened_at=Whole,
)

hands = _table(
    "hands", "stream hand", "tournament",
    stream=Name, hand=Whole, at=Whole, first_seq=Whole, last_seq=Whole, voided=Whole,
    play=Name, currency=Name, tournament=Name, structure=Name, small_blind=Whole, big_blind=Whole,
    pot=Whole, rake=Whole, board=Name, net=Text, shown=Text,
)
results = _table(
    "results", "player at stream hand",
    player=Name, at=Whole, stream=Name, hand=Whole, net=Whole,
)
player_quarters = _table(
    "player_quarters", "player play currency quarter",
    player=Name, play=Name, currency=Name, quarter=Whole,
    hands=Whole, net=Total, big_blind_millionths=Total,
    acted_preflop=Whole, put_in_preflop=Whole, raised_preflop=Whole,
    three_bet_chances=Whole, three_bets=Whole,
    postflop_bets=Whole, postflop_calls=Whole, flops=Whole, showdowns=Whole, showdowns_won=Whole,
)
flows = _table(
    "flows", "play currency player other",
    play=Name, currency=Name, player=Name, other=Name, net=Total, gross=Total, hands=Whole,
)
ledger_quarters = _table(
    "ledger_quarters", "currency label quarter",
    currency=Name, label=Name, quarter=Whole,
    debits=Total, credits=Total, overlay=Total, rake=Total, fees=Total, tickets=Total,
    on_tables=Total, in_prize_pools=Total,
)

entrants = _table(
    "entrants", "tournament player", "entry chips at_table seat bounty went_out",
    tournament=Name, player=Name,
    entry=Whole, chips=Whole, at_table=Name, seat=Whole, bounty=Whole, went_out=Whole,
)
placings = _table(
    "placings", "tournament entry",
    tournament=Name, entry=Whole, player=Name, at=Whole, currency=Name, labels=Name,
    place=Whole, entrants=Whole, spent=Whole, prize=Whole, bounties=Whole, point_hundredths=Whole,
)

boards = _table("boards", "play currency stakes label", play=Name, currency=Name, stakes=Name, label=Name)
tallies = _table(
    "tallies", "id",
    id=Whole, board=Name, span=Whole, start=Whole, size=Whole, packed=LargeBinary,
)
# fmt: on
players = Table(
    "players",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("player", Name, nullable=False),
)

Index("entries_by_time", entries.c.at, entries.c.stream, entries.c.seq)
Index("streams_by_listing", streams.c.listing, streams.c.stream)
Index("streams_by_opening", streams.c.listing, streams.c.opened_at, streams.c.stream)
Index("hands_by_time", hands.c.at, hands.c.stream, hands.c.hand)
Index("hands_by_pot", hands.c.pot, hands.c.stream, hands.c.hand)
_in_tournament = hands.c.tournament.is_not(None)
Index(
    "hands_by_tournament",
    hands.c.tournament,
    hands.c.at,
    sqlite_where=_in_tournament,
    postgresql_where=_in_tournament,
)
Index("flows_by_size", flows.c.play, flows.c.currency, func.abs(flows.c.net), flows.c.player, flows.c.other)
Index("flows_by_other", flows.c.play, flows.c.currency, flows.c.other)
Index("placings_by_player", placings.c.player, placings.c.at)
Index("placings_by_time", placings.c.currency, placings.c.at)
Index("tallies_by_time", tallies.c.span, tallies.c.board, tallies.c.start)
Index("players_by_id", players.c.player, unique=True)
