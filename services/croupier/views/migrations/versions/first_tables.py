"""The first tables."""

from typing import Any

from alembic import op
from sqlalchemy import Column, Integer, LargeBinary, PrimaryKeyConstraint, Text, text

from croupier.views.store.columns import Name, Total, Whole

revision = "0001"
down_revision = None


def _create(name: str, key: str, optional: str, has_rowid: bool, /, **types: Any) -> None:
    columns = [
        Column(column, kind, nullable=column in optional.split(), autoincrement=False)
        for column, kind in types.items()
    ]
    op.create_table(name, *columns, PrimaryKeyConstraint(*key.split()), sqlite_with_rowid=has_rowid)


def upgrade() -> None:
    # fmt: off
    _create(
        "positions", "partition", "", False,
        partition=Whole, next_offset=Whole, link=Name, at=Whole, projected_at=Whole,
    )
    _create(
        "rebuilds", "started_at", "", False,
        started_at=Whole,
    )
    _create(
        "entries", "stream seq", "", True,
        stream=Name, seq=Whole, partition=Whole, offset=Whole, at=Whole, record=LargeBinary,
    )
    _create(
        "mentions", "kind player at stream seq", "", False,
        kind=Name, player=Name, at=Whole, stream=Name, seq=Whole,
    )
    _create(
        "streams", "stream", "listing status play currency tournament labels opened_at", True,
        stream=Name, seq=Whole, state=Text, listing=Name, status=Name, play=Name, currency=Name,
        tournament=Name, labels=Name, opened_at=Whole,
    )
    _create(
        "hands", "stream hand", "tournament", True,
        stream=Name, hand=Whole, at=Whole, first_seq=Whole, last_seq=Whole, voided=Whole, play=Name,
        currency=Name, tournament=Name, structure=Name, small_blind=Whole, big_blind=Whole, pot=Whole,
        rake=Whole, board=Name, net=Text, shown=Text,
    )
    _create(
        "results", "player at stream hand", "", False,
        player=Name, at=Whole, stream=Name, hand=Whole, net=Whole,
    )
    _create(
        "player_quarters", "player play currency quarter", "", False,
        player=Name, play=Name, currency=Name, quarter=Whole, hands=Whole, net=Total,
        big_blind_millionths=Total, acted_preflop=Whole, put_in_preflop=Whole, raised_preflop=Whole,
        three_bet_chances=Whole, three_bets=Whole, postflop_bets=Whole, postflop_calls=Whole, flops=Whole,
        showdowns=Whole, showdowns_won=Whole,
    )
    _create(
        "flows", "play currency player other", "", False,
        play=Name, currency=Name, player=Name, other=Name, net=Total, gross=Total, hands=Whole,
    )
    _create(
        "ledger_quarters", "currency label quarter", "", False,
        currency=Name, label=Name, quarter=Whole, debits=Total, credits=Total, overlay=Total, rake=Total,
        fees=Total, tickets=Total, on_tables=Total, in_prize_pools=Total,
    )
    _create(
        "entrants", "tournament player", "entry chips at_table seat bounty went_out", False,
        tournament=Name, player=Name, entry=Whole, chips=Whole, at_table=Name, seat=Whole, bounty=Whole,
        went_out=Whole,
    )
    _create(
        "placings", "tournament entry", "", False,
        tournament=Name, entry=Whole, player=Name, at=Whole, currency=Name, labels=Name, place=Whole,
        entrants=Whole, spent=Whole, prize=Whole, bounties=Whole, point_hundredths=Whole,
    )
    _create(
        "boards", "play currency stakes label", "", False,
        play=Name, currency=Name, stakes=Name, label=Name,
    )
    _create(
        "tallies", "id", "", True,
        id=Whole, board=Name, span=Whole, start=Whole, size=Whole, packed=LargeBinary,
    )
    # fmt: on
    op.create_table(
        "players", Column("number", Integer, primary_key=True), Column("player", Name, nullable=False)
    )

    op.create_index("entries_by_time", "entries", ["at", "stream", "seq"])
    op.create_index("streams_by_listing", "streams", ["listing", "stream"])
    op.create_index("streams_by_opening", "streams", ["listing", "opened_at", "stream"])
    op.create_index("hands_by_pot", "hands", ["pot", "stream", "hand"])
    where = text("tournament IS NOT NULL")
    op.create_index(
        "hands_by_tournament", "hands", ["tournament", "at"], sqlite_where=where, postgresql_where=where
    )
    op.create_index("hands_by_time", "hands", ["at", "stream", "hand"])
    op.create_index("flows_by_other", "flows", ["play", "currency", "other"])
    op.create_index("flows_by_size", "flows", ["play", "currency", text("abs(net)"), "player", "other"])
    op.create_index("placings_by_player", "placings", ["player", "at"])
    op.create_index("placings_by_time", "placings", ["currency", "at"])
    op.create_index("tallies_by_time", "tallies", ["span", "board", "start"])
    op.create_index("players_by_id", "players", ["player"], unique=True)

    if op.get_bind().dialect.name == "postgresql":
        # To compress a tally takes longer than to add it up.
        op.execute("ALTER TABLE tallies ALTER packed SET STORAGE EXTERNAL")
