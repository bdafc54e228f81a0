"""What happens at a table around its hands."""

from enum import StrEnum
from typing import Literal

from croupier.decider.events import Event, frozen
from croupier.decider.time import Timestamp
from croupier.engine import Game, PostKind, Rake, Street


class CardOrigin(StrEnum):
    """Where a table's cards come from."""

    SHUFFLED = "shuffled"
    SUPPLIED = "supplied"


class LeaveReason(StrEnum):
    """Why a player gives up a seat."""

    ASKED = "asked"
    REMOVED = "removed"
    TABLE_CLOSED = "table_closed"
    BUSTED = "busted"
    MOVED = "moved"


class DeadlineReason(StrEnum):
    """Why a player gets more time."""

    TIME_BANK = "time_bank"
    OUTAGE = "outage"
    RESUMED = "resumed"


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
class PlayerSeated(Event):
    """A player brings chips to a seat."""

    type: Literal["player_seated"] = "player_seated"
    player: str
    """Who."""
    seat: int
    """Where."""
    chips: int
    """The chips that come in."""
    post_blind: bool = False
    """Whether they post a big blind to be dealt in, rather than wait for it."""
    labels: tuple[str, ...] = ()
    """The seat's labels."""
    time_bank_seconds: float | None = None
    """In a tournament, what they bring of their time bank."""


@frozen
class PlayerLeaving(Event):
    """A player will leave when the hand in play ends."""

    type: Literal["player_leaving"] = "player_leaving"
    player: str
    """Who."""
    reason: LeaveReason
    """Why."""
    cause: str | None
    """The `id` of the command that asked for it."""


@frozen
class PlayerLeft(Event):
    """A player takes their chips from the table."""

    type: Literal["player_left"] = "player_left"
    player: str
    """Who."""
    seat: int
    """The seat that is now free."""
    chips: int
    """The chips that go out."""
    reason: LeaveReason
    """Why."""


@frozen
class TopUpDeferred(Event):
    """A top-up waits for the hand in play to end. No money moves yet."""

    type: Literal["top_up_deferred"] = "top_up_deferred"
    player: str
    """Whose."""
    chips: int
    """How many chips will be added in all."""
    cause: str | None
    """The `id` of the command that asked for it."""


@frozen
class ChipsAdded(Event):
    """Chips join a stack between hands."""

    type: Literal["chips_added"] = "chips_added"
    player: str
    """Whose."""
    chips: int
    """The chips that come in."""
    stack: int
    """The stack afterwards."""


@frozen
class LineUpSet(Event):
    """At a table with supplied cards, these players and stacks replace whoever was seated."""

    type: Literal["line_up_set"] = "line_up_set"
    seats: dict[str, int]
    """Each player's seat."""
    stacks: dict[str, int]
    """Each player's chips."""
    chips_in: dict[str, int]
    """What this adds, for each player whose stack it raises."""
    chips_out: dict[str, int]
    """What this takes away, for each player whose stack it lowers or whom it unseats."""


@frozen
class PlayerSatOut(Event):
    """A player keeps the seat but does not play."""

    type: Literal["player_sat_out"] = "player_sat_out"
    player: str
    """Who."""
    timed_out: bool = False
    """Whether the dealer sat them out after repeated timeouts."""


@frozen
class PlayerSatIn(Event):
    """A player is ready to play again."""

    type: Literal["player_sat_in"] = "player_sat_in"
    player: str
    """Who."""
    post_blind: bool = False
    """Whether they post any missed blinds, rather than wait for the big blind."""


@frozen
class StraddleSet(Event):
    """A player starts or stops straddling."""

    type: Literal["straddle_set"] = "straddle_set"
    player: str
    """Who."""
    on: bool
    """Whether they straddle from now on."""


@frozen
class BlindMissed(Event):
    """A blind passes a player who is not dealt in. They owe it, unless they wait for the big blind."""

    type: Literal["blind_missed"] = "blind_missed"
    player: str
    """Who."""
    kind: PostKind
    """`big`, to be posted live, or `small`, to be posted dead."""


@frozen
class HandScheduled(Event):
    """The table will deal by itself, if two players are still ready."""

    type: Literal["hand_scheduled"] = "hand_scheduled"
    at: Timestamp
    """When."""


@frozen
class CardsCommitted(Event):
    """The log commits to cards that nobody may see yet: all at the start, or supplied ones as they arrive."""

    type: Literal["cards_committed"] = "cards_committed"
    hand: int
    """The hand's number."""
    players: dict[str, str]
    """For each player, SHA-256 in hex of `TABLE/HAND/seatN/CARDS/SALT`."""
    streets: dict[Street, str]
    """For each street, SHA-256 in hex of `TABLE/HAND/STREET/CARDS/SALT`."""
    sealed: str
    """The hand's seed and any supplied cards, sealed with the deck key, as `KEYID:BASE64`."""


@frozen
class AuditSealed(Event):
    """The hand's secrets, sealed again for auditors now that it is over."""

    type: Literal["audit_sealed"] = "audit_sealed"
    hand: int
    """The hand's number."""
    sealed: str
    """Sealed with the audit key, as `KEYID:BASE64`."""


@frozen
class CardsResent(Event):
    """A player's hole cards went to the cards topic again."""

    type: Literal["cards_resent"] = "cards_resent"
    player: str
    """Whose."""


@frozen
class DeadlineMoved(Event):
    """The player to act gets more time. The turn stays the same."""

    type: Literal["deadline_moved"] = "deadline_moved"
    player: str
    """Who."""
    turn: int
    """The turn's number."""
    deadline: Timestamp
    """When their time now runs out."""
    reason: DeadlineReason
    """Why."""


@frozen
class TimeBankUsed(Event):
    """A turn ends that ran into the player's time bank."""

    type: Literal["time_bank_used"] = "time_bank_used"
    player: str
    """Whose."""
    seconds_left: float
    """What remains of it."""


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


TableEvent = (
    TableOpened
    | PlayerSeated
    | PlayerLeaving
    | PlayerLeft
    | TopUpDeferred
    | ChipsAdded
    | LineUpSet
    | PlayerSatOut
    | PlayerSatIn
    | StraddleSet
    | BlindMissed
    | HandScheduled
    | CardsCommitted
    | AuditSealed
    | CardsResent
    | DeadlineMoved
    | TimeBankUsed
    | TablePaused
    | TableResumed
    | HandVoided
    | TableClosing
    | TableClosed
    | OrdersReceived
    | ReleaseOrdered
    | ReleaseFinished
    | RoundFinished
)
