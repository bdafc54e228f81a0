"""A table's opening and closing, and its operators' acts."""

from enum import StrEnum
from typing import Literal

from croupier.decider.events import Event, frozen
from croupier.engine import Game, Rake


class CardOrigin(StrEnum):
    """Where a table's cards come from."""

    SHUFFLED = "shuffled"
    SUPPLIED = "supplied"


@frozen
class TableOpened(Event):
    """A table opens. These settings hold for good."""

    type: Literal["table_opened"] = "table_opened"
    seats: int
    """How many seats it has, numbered from 1."""
    game: Game
    """The structure and the stakes. In a tournament, those of its first hand."""
    action_seconds: float
    """A player's time for each turn."""
    time_bank_seconds: float
    """Extra time that each player has in all."""
    timeouts_to_sit_out: int
    """How many timeouts in a row sit a player out. 0 is never."""
    pause_seconds: float
    """The wait before the table deals by itself."""
    auto_start: bool = True
    """False waits for `start_hand`."""
    cards: CardOrigin = CardOrigin.SHUFFLED
    """Where the cards come from."""
    imported: bool = False
    """Whether another room dealt these hands, so that no money moves."""
    tournament: str | None = None
    """The tournament whose chips are played here, so that no money moves."""
    currency: str
    """At a cash table, a chip is this currency's smallest unit."""
    rake: Rake | None = None
    """The house's share."""
    min_buy_in: int | None = None
    """The fewest chips with which to sit down."""
    max_buy_in: int | None = None
    """The most chips with which to sit down, or to which to top up."""
    straddle: bool = False
    """Whether players may straddle."""
    labels: tuple[str, ...] = ()
    """The table's labels."""


@frozen
class TablePaused(Event):
    """Play and the clock stop."""

    type: Literal["table_paused"] = "table_paused"
    by: str
    """The operator."""
    reason: str
    """The reason that they gave."""


@frozen
class TableResumed(Event):
    """Play goes on."""

    type: Literal["table_resumed"] = "table_resumed"
    by: str
    """The operator."""
    reason: str
    """The reason that they gave."""


@frozen
class HandVoided(Event):
    """The hand does not count. `bet_returned` gives everything back, and `hand_ended` follows."""

    type: Literal["hand_voided"] = "hand_voided"
    by: str
    """The operator."""
    reason: str
    """The reason that they gave."""
    hand: int
    """The hand's number."""


@frozen
class TableClosing(Event):
    """The table will close as soon as no hand is in play."""

    type: Literal["table_closing"] = "table_closing"
    by: str
    """The operator."""
    reason: str
    """The reason that they gave."""
    cause: str | None
    """The `id` of the command that asked for it."""


@frozen
class TableClosed(Event):
    """The table is empty, and closed for good."""

    type: Literal["table_closed"] = "table_closed"
