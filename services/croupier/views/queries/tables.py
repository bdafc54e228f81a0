"""The lobby, and what anyone may see of one table."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sqlalchemy import select

from croupier.decider.time import Timestamp
from croupier.engine import Hand
from croupier.engine.events import TurnStarted
from croupier.log.records import Record
from croupier.table.events import TableOpened
from croupier.table.state import Seat, Table
from croupier.views.folds.changes import Leaderboard
from croupier.views.folds.hand import pot_of
from croupier.views.folds.lobby import LOBBY_ROW, TableRow, lobby_row, seats_in_order
from croupier.views.folds.table import TableView
from croupier.views.queries.entries import StoredEntry, entries_between
from croupier.views.queries.hands import hands_per_hour
from croupier.views.queries.leaderboards import read_stakes
from croupier.views.queries.paging import DEFAULT_LIMIT, Page, QueryError, equal_to, read_page
from croupier.views.store.database import Database
from croupier.views.store.packing import unpack_stream
from croupier.views.store.schema import streams
from croupier.views.store.streams import fold_later, has_label, load_streams
from croupier.views.terms import GAME_WORDS, PauseKind, Play, pauses_of


@dataclass(frozen=True)
class SeatRow:
    seat: int
    """The seat's number, from 1."""
    player: str
    """The player's id."""
    chips: int
    """Without what they have put into the hand in play."""
    sitting_out: bool
    """Whether the player sits out."""
    leaving: bool
    """Whether the player leaves when the hand ends."""
    dealt_in: bool
    """Whether the player was dealt into the hand."""
    folded: bool
    """Whether the player has folded."""
    all_in: bool
    """Whether the player is all-in."""
    bet: int
    """Their total on this street."""
    cards: str | None
    """Their hole cards, if they have been turned up."""
    stand_up_at: Timestamp | None
    """When they lose the seat, unless they return."""


@dataclass(frozen=True)
class WaitingRow:
    player: str
    """The player's id."""
    seat: int | None
    """The seat that is offered to them, if one is."""
    deadline: Timestamp | None
    """When that offer expires."""


@dataclass(frozen=True)
class HandInPlay:
    hand: int
    """The hand's number at its table."""
    button: int
    """The button's seat."""
    board: str
    """The community cards."""
    pot: int
    """All that has been put in, with this street's bets."""
    turn: TurnStarted | None
    """Who is to act, with the deadline as it now stands."""
    boards: list[str]
    """`board`, and any second board."""


@dataclass(frozen=True)
class TableState:
    seq: int
    """The last entry that this includes. Follow the table from the next."""
    table: TableRow
    """The table's row in the lobby."""
    settings: TableOpened
    """The table's settings."""
    next_settings: TableOpened | None
    """Null unless an operator's change waits for the hand in play to end."""
    seats: list[SeatRow]
    """The seats that are taken."""
    hand: HandInPlay | None
    """The hand in play, if there is one."""
    last_hand: int | None
    """The number of the latest hand to start."""
    entries: list[StoredEntry]
    """From that hand's `hand_started` to `seq`; between hands, to its end or its last `cards_shown`."""
    waiting_list: list[WaitingRow]
    """In order."""
    pauses: list[PauseKind] | None
    """For staff, the pauses that hold it, apart from its tournament's. Each needs its own `resume`."""


def lobby(
    database: Database,
    *,
    closed: bool = False,
    play: Play | None = None,
    currency: str | None = None,
    tournament: str | None = None,
    label: str | None = None,
    game: Iterable[str] = (),
    stakes: str | None = None,
    free_seats: int | None = None,
    limit: int = DEFAULT_LIMIT,
    cursor: str | None = None,
) -> Page[TableRow]:
    """The live tables, or else the closed ones, by id. `free_seats` is the fewest that will do."""
    c = streams.c
    query = select(c.lobby_row).where(c.listing == ("closed_table" if closed else "table"))
    currency = currency and currency.upper()
    query = query.where(*equal_to({c.play: play, c.currency: currency, c.tournament: tournament}))
    if label is not None:
        query = query.where(has_label(c.labels, label))
    for word in game:
        if word not in GAME_WORDS:
            raise QueryError(f"a game is one of {', '.join(GAME_WORDS)}: give `game` again to narrow it")
        query = query.where(has_label(c.game, word))
    if stakes is not None:
        query = query.where(c.stakes == Leaderboard.stakes_of(*read_stakes(stakes)))
    if free_seats is not None:
        query = query.where(c.free_seats >= free_seats)
    with database.reading() as connection:
        page = read_page(connection, query, [c.stream], _read_row, limit, cursor, descending=False)
        paces = hands_per_hour(connection, [row.table for row in page.rows])
    return Page([replace(row, hands_per_hour=paces.get(row.table)) for row in page.rows], page.next)


def _read_row(saved: Any) -> TableRow:
    return LOBBY_ROW.validate_json(saved.lobby_row)


def table_settings(database: Database, table: str) -> TableOpened | None:
    with database.reading() as connection:
        saved = connection.scalar(select(streams.c.state).where(streams.c.stream == table))
    view = unpack_stream(saved).table if saved else None
    return view.state.settings if view else None


class FoldedTable(NamedTuple):
    view: TableView
    seq: int
    last_hand: list[StoredEntry]


def fold_table(database: Database, table: str, later: Iterable[Record] = ()) -> FoldedTable | None:
    """`later` are the table's newest records in the log, to be included even if not yet projected."""
    with database.reading() as connection:
        stream = load_streams(connection, [table])[table]
        unprojected = [
            StoredEntry(table, seq, record.partition, record.offset, record.value)
            for seq, record in fold_later(stream, table, later)
        ]
        if (view := stream.table) is None:
            return None
        hand = view.hand
        first, last = (hand.first_seq, stream.seq) if hand else view.last_hand_seqs or (0, 0)
        entries = entries_between(connection, table, first, last)
    entries += [each for each in unprojected if first <= each.seq <= last]
    return FoldedTable(view, stream.seq, entries)


def state_of(database: Database, folded: FoldedTable) -> TableState:
    view, seq, entries = folded
    table = view.state
    with database.reading() as connection:
        pace = hands_per_hour(connection, [view.id]).get(view.id)
    return TableState(
        seq=seq,
        table=lobby_row(view, pace),
        settings=table.settings,
        next_settings=table.next_settings if table.change else None,
        seats=[seat_row(table, seat) for seat in seats_in_order(table)],
        hand=_hand(table.hand, table.deadline) if table.hand else None,
        last_hand=view.last_hand,
        entries=entries,
        waiting_list=waiting_rows(table),
        pauses=pauses_of(table),
    )


def waiting_rows(table: Table) -> list[WaitingRow]:
    offers = {player: WaitingRow(player, each.seat, each.deadline) for player, each in table.offers.items()}
    return [offers.get(player) or WaitingRow(player, None, None) for player in table.waiting]


def _hand(hand: Hand, deadline: Timestamp | None) -> HandInPlay:
    turn = replace(hand.turn, deadline=deadline) if hand.turn and deadline else None
    return HandInPlay(hand.started.hand, hand.started.button, hand.board, pot_of(hand), turn, hand.boards)


def seat_row(table: Table, seat: Seat) -> SeatRow:
    dealt = table.hand.player(seat.player) if table.hand and table.in_hand(seat.player) else None
    chips = dealt.stack if dealt else seat.chips
    return SeatRow(
        seat=seat.number,
        player=seat.player,
        chips=chips,
        sitting_out=seat.sitting_out,
        leaving=seat.leaving is not None,
        dealt_in=dealt is not None,
        folded=dealt is not None and dealt.folded,
        all_in=dealt is not None and not dealt.folded and chips == 0,
        bet=dealt.bet if dealt else 0,
        cards=dealt.shown if dealt and dealt.shown else None,
        stand_up_at=seat.stand_up_at,
    )
