"""What a table is told by its tournament, and how far it has obeyed."""

from typing import Literal

from croupier.decider.events import Event, frozen
from croupier.engine import Game


@frozen
class Orders:
    """How a tournament's table is to deal."""

    level: int
    """The level's number."""
    game: Game
    """The stakes from the next hand on."""
    level_hands: int | None
    """If the level goes by hands, the table waits after this many."""
    paused: bool
    """Whether the tournament is paused, which stops the hand in play too."""
    on_break: bool
    """Whether no hand may start."""
    round: int | None
    """If set, the table plays `round_hands`, reports, and waits for another round."""
    round_hands: int
    """1 in hand-for-hand, and 0 just to finish the hand in play."""


@frozen
class OrdersReceived(Event):
    """A tournament's table gets a new level, a break, a pause or a round."""

    type: Literal["orders_received"] = "orders_received"
    orders: Orders
    """They replace all earlier ones."""


@frozen
class ReleaseOrdered(Event):
    """A tournament's table is to give up players, once no hand is in play."""

    type: Literal["release_ordered"] = "release_ordered"
    keep: int
    """How many stay."""
    order: int
    """The order's number."""


@frozen
class ReleaseFinished(Event):
    """A tournament's table has given up the players that it was asked for."""

    type: Literal["release_finished"] = "release_finished"
    order: int
    """The order's number."""


@frozen
class RoundFinished(Event):
    """A tournament's table waits for the others."""

    type: Literal["round_finished"] = "round_finished"
    round: int
    """The round's number."""
