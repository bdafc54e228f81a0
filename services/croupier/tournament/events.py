"""What happens in a tournament. Its own stream suffices for the standings and for the books.

Each `money_moved` directly follows the event that says what it is made of. In the end
debits + overlay = credits + fees + tickets.
"""

from enum import StrEnum
from typing import Literal

from croupier.decider.events import Event, frozen
from croupier.decider.time import Timestamp
from croupier.engine import Game, Structure
from croupier.tournament.terms import AddOn, DealMethod, Level, Prize, Rebuy, Ticket


class Purchase(StrEnum):
    """How more chips were bought."""

    REBUY = "rebuy"
    ADD_ON = "add_on"


class Ending(StrEnum):
    """Why play stops for good."""

    WON = "won"
    DEAL = "deal"
    TICKETS_WON = "tickets_won"
    CANCELLED = "cancelled"


class DealFailure(StrEnum):
    """Why there is no deal."""

    DECLINED = "declined"
    TIMED_OUT = "timed_out"
    PLAYER_REMOVED = "player_removed"


class RefundBasis(StrEnum):
    """How far a cancelled tournament had come, which decides what is given back."""

    BEFORE_ANY_BUST = "before_any_bust"
    BEFORE_THE_MONEY = "before_the_money"
    IN_THE_MONEY = "in_the_money"


@frozen
class TournamentOpened(Event):
    """A tournament opens for registration. These settings hold for good."""

    type: Literal["tournament_opened"] = "tournament_opened"
    structure: Structure
    """How much may be bet."""
    hi_lo: bool
    """Whether an eight-or-better low takes half of each pot."""
    cap: int
    """Fixed-limit only: the most bets in a round."""
    cap_heads_up: bool
    """Fixed-limit only: whether the cap holds when two players are left in the hand."""
    seats: int
    """How many seats each table has."""
    chips: int
    """The starting stack."""
    levels: tuple[Level, ...]
    """The blind levels. Past the last, each doubles the stakes."""
    currency: str
    """Money is in this currency's smallest unit."""
    buy_in: int
    """What each entry adds to the prize pool."""
    fee: int
    """What each entry pays the house besides."""
    bounty: int
    """What each entry puts on its own head besides."""
    progressive: bool
    """Whether half of each bounty won joins the winner's own."""
    guarantee: int
    """The least prize pool."""
    payouts: tuple[float, ...] | None
    """Percentages of the prize pool from first place down, if they were given."""
    ticket: Ticket | None
    """What it pays, if it is a satellite."""
    starts_at: Timestamp | None
    """When it starts by itself, if it is scheduled."""
    starts_with: int | None
    """With how many entrants it starts by itself, if it is a sit-and-go."""
    min_entrants: int
    """The fewest with which it can start."""
    max_entrants: int
    """The most entries, re-entries included."""
    late_registration_levels: int
    """Entries stay open to the end of this level and its break."""
    re_entries: int
    """How often a busted player may register again."""
    rebuy: Rebuy | None
    """The terms of a rebuy, if there are rebuys."""
    add_on: AddOn | None
    """The terms of the add-on, if there is one."""
    action_seconds: float
    """A player's time for each turn."""
    time_bank_seconds: float
    """Extra time that each entry has in all."""
    timeouts_to_sit_out: int
    """How many timeouts in a row sit a player out. 0 is never."""
    pause_seconds: float
    """The wait between hands."""
    labels: tuple[str, ...]
    """The tournament's labels."""


@frozen
class PlayerRegistered(Event):
    """A player enters, or enters again. One debit follows, for `pool`, `fee` and `bounty` together."""

    type: Literal["player_registered"] = "player_registered"
    player: str
    """Who."""
    entry: int
    """The entry's number, from 1 in this tournament and never used again."""
    re_entry: int
    """0 for their first entry, 1 for their first re-entry, and so on."""
    chips: int
    """The chips that come into play."""
    pool: int
    """What goes to the prize pool."""
    fee: int
    """What goes to the house."""
    bounty: int
    """What goes on their head."""
    entrants: int
    """How many entries there now are."""
    prize_pool: int
    """The prize pool afterwards, the guarantee included."""
    labels: tuple[str, ...] = ()
    """The entry's labels."""


@frozen
class PlayerUnregistered(Event):
    """An entry is withdrawn before the start, and no longer counts. One credit follows."""

    type: Literal["player_unregistered"] = "player_unregistered"
    player: str
    """Who."""
    entry: int
    """Their entry's number."""
    chips: int
    """The chips that leave play."""
    pool: int
    """What comes back from the prize pool."""
    fee: int
    """What comes back from the house."""
    bounty: int
    """What comes back from their head."""
    entrants: int
    """How many entries there now are."""
    prize_pool: int
    """The prize pool afterwards, the guarantee included."""


@frozen
class ChipsBought(Event):
    """A rebuy or an add-on. One debit follows. A rebuy after a bust brings the same entry back into play."""

    type: Literal["chips_bought"] = "chips_bought"
    player: str
    """Who."""
    entry: int
    """Their entry's number."""
    purchase: Purchase
    """Which it is."""
    chips: int
    """The chips that come into play."""
    stack: int
    """Their chips afterwards."""
    pool: int
    """What goes to the prize pool."""
    fee: int
    """What goes to the house."""
    prize_pool: int
    """The prize pool afterwards, the guarantee included."""


@frozen
class PlayerBarred(Event):
    """An operator removes a player, who cannot come back. Their chips leave play after any hand of theirs."""

    type: Literal["player_barred"] = "player_barred"
    player: str
    """Who."""
    by: str
    """The operator."""
    reason: str
    """The reason that they gave."""


@frozen
class TournamentStarted(Event):
    """Play begins. The seat draw follows, over several records if the field is large."""

    type: Literal["tournament_started"] = "tournament_started"
    entrants: int
    """How many entries there are so far."""
    prize_pool: int
    """The prize pool so far, the guarantee included."""


@frozen
class EntriesClosed(Event):
    """Nobody can enter or buy chips any more, so places and prizes are final from here on."""

    type: Literal["entries_closed"] = "entries_closed"
    entrants: int
    """How many entries there are, re-entries included."""
    prize_pool: int
    """What the prizes add up to."""
    overlay: int
    """What the house is to add, to meet the guarantee."""
    prizes: tuple[Prize, ...]
    """From first place down. Places that win nothing are left out."""


@frozen
class LevelStarted(Event):
    """New stakes apply from each table's next hand. It ends any break."""

    type: Literal["level_started"] = "level_started"
    level: int
    """The level's number, from 1."""
    game: Game
    """The structure and the stakes."""
    minutes: float | None
    """How long it lasts, if it goes by time."""
    hands: int | None
    """How many hands it lasts, if it goes by hands."""


@frozen
class BreakStarted(Event):
    """Tables finish their hands, and deal no more until the next level."""

    type: Literal["break_started"] = "break_started"
    minutes: float
    """How long it lasts."""


@frozen
class ClockStarted(Event):
    """The clock of the level or the break runs."""

    type: Literal["clock_started"] = "clock_started"
    since: Timestamp
    """From when."""
    until: Timestamp
    """When the level or the break ends, unless the clock is stopped."""


@frozen
class ClockStopped(Event):
    """The clock stands still: for a pause, a deal or an outage."""

    type: Literal["clock_stopped"] = "clock_stopped"
    seconds_left: float
    """What remains of the level or the break."""


@frozen
class TournamentPaused(Event):
    """Play and every clock stop, at all of its tables."""

    type: Literal["tournament_paused"] = "tournament_paused"
    by: str
    """The operator."""
    reason: str
    """The reason that they gave."""


@frozen
class TournamentResumed(Event):
    """Play goes on, except at a table that is itself paused."""

    type: Literal["tournament_resumed"] = "tournament_resumed"
    by: str
    """The operator."""
    reason: str
    """The reason that they gave."""


@frozen
class LastCallStarted(Event):
    """One player is left while others may still re-enter or rebuy. Unless one does, that player wins."""

    type: Literal["last_call_started"] = "last_call_started"
    deadline: Timestamp
    """When entries close."""


@frozen
class WaitExtended(Event):
    """After a pause or an outage, players get their time again to accept a deal or answer a last call."""

    type: Literal["wait_extended"] = "wait_extended"
    deadline: Timestamp
    """When it now runs out."""


@frozen
class TableAdded(Event):
    """The tournament opens a table."""

    type: Literal["table_added"] = "table_added"
    table: str
    """The table's id."""
    final: bool
    """Whether it is the only table, for all who are left."""


@frozen
class PlayerSent(Event):
    """A player is on the way to a table in play. `player_assigned` follows when it has found them a seat."""

    type: Literal["player_sent"] = "player_sent"
    player: str
    """Who."""
    table: str
    """The table's id."""


@frozen
class PlayerAssigned(Event):
    """A player has a seat, and acts at that table from now on."""

    type: Literal["player_assigned"] = "player_assigned"
    player: str
    """Who."""
    table: str
    """The table's id."""
    seat: int
    """The seat's number."""


@frozen
class StacksReported(Event):
    """A table has played a hand."""

    type: Literal["stacks_reported"] = "stacks_reported"
    table: str
    """The table's id."""
    hand: int
    """The hand's number at that table."""
    stacks: dict[str, int]
    """The chips of each player who was dealt in, with any that they have bought and not yet received."""


@frozen
class ChipsDelivered(Event):
    """Chips that were bought have reached the player's table. The standings counted them already."""

    type: Literal["chips_delivered"] = "chips_delivered"
    player: str
    """Who."""
    chips: int
    """How many."""


@frozen
class MoveOrdered(Event):
    """To keep the tables even, one is to give up players after its hand."""

    type: Literal["move_ordered"] = "move_ordered"
    table: str
    """The table's id."""
    keep: int
    """How many players it keeps."""
    order: int
    """The order's number, from 1 for each table."""


@frozen
class MoveMade(Event):
    """A table has given up the players that it was asked for."""

    type: Literal["move_made"] = "move_made"
    table: str
    """The table's id."""


@frozen
class PlayerUnseated(Event):
    """A player has left their table with their chips, and waits for another seat or for the end."""

    type: Literal["player_unseated"] = "player_unseated"
    player: str
    """Who."""
    table: str
    """The table that they left."""
    chips: int
    """Their chips."""
    sitting_out: bool
    """Whether they were sitting out, as they will be at the next table."""
    time_bank_seconds: float
    """What remains of their time bank."""


@frozen
class TableBreaking(Event):
    """A table is to give up all its players after its hand, and close."""

    type: Literal["table_breaking"] = "table_breaking"
    table: str
    """The table's id."""


@frozen
class TableBroken(Event):
    """A table has closed."""

    type: Literal["table_broken"] = "table_broken"
    table: str
    """The table's id."""


@frozen
class TablesTold(Event):
    """The latest orders go out: the level, a break, a pause or a round."""

    type: Literal["tables_told"] = "tables_told"
    tables: int
    """To how many tables, in this record."""


@frozen
class RoundStarted(Event):
    """The tournament waits for every table: in hand-for-hand, or before a deal."""

    type: Literal["round_started"] = "round_started"
    round: int
    """The round's number, from 1."""
    hands: int
    """1 if each table deals a hand, 0 if each only finishes the hand in play."""


@frozen
class RoundPlayed(Event):
    """A table has finished the round, and waits."""

    type: Literal["round_played"] = "round_played"
    table: str
    """The table's id."""


@frozen
class RoundEnded(Event):
    """Every table has finished the round. Its busts are ranked together."""

    type: Literal["round_ended"] = "round_ended"
    round: int
    """The round's number."""


@frozen
class HandForHandStarted(Event):
    """On the bubble, the tables play one hand at a time."""

    type: Literal["hand_for_hand_started"] = "hand_for_hand_started"


@frozen
class HandForHandEnded(Event):
    """The tables play at their own pace again."""

    type: Literal["hand_for_hand_ended"] = "hand_for_hand_ended"


@frozen
class BountyWon(Event):
    """A bounty, or a share of one, leaves a head. A credit follows for `paid`."""

    type: Literal["bounty_won"] = "bounty_won"
    player: str
    """Who wins it. One who is never knocked out collects their own."""
    entry: int
    """The winner's entry."""
    victim: str
    """Whose head it was on."""
    paid: int
    """What goes to the winner's wallet."""
    added: int
    """What joins the winner's own bounty."""
    bounty: int
    """The winner's own bounty afterwards."""


@frozen
class PlayerEliminated(Event):
    """An entry is out. `player_placed` gives its place, once that is final."""

    type: Literal["player_eliminated"] = "player_eliminated"
    player: str
    """Who."""
    entry: int
    """Their entry's number."""
    table: str | None
    """Where, unless they were removed between tables."""
    by: tuple[str, ...]
    """Who knocked them out, from the left of the button. Nobody, if they were removed."""
    tied: bool
    """Whether they tie with the entry eliminated just before, in the same hand."""
    chips_removed: int
    """The chips that leave play with a removed player."""
    players_left: int
    """How many are still in."""


@frozen
class DealProposed(Event):
    """The final table stops after its hand, so that a deal can be worked out."""

    type: Literal["deal_proposed"] = "deal_proposed"
    deal: int
    """The deal's number, from 1."""
    method: DealMethod
    """How the prizes are to be shared."""
    seconds: float
    """How long the players will have to accept."""


@frozen
class DealOffered(Event):
    """Every player left must accept this, or play goes on."""

    type: Literal["deal_offered"] = "deal_offered"
    deal: int
    """The deal's number."""
    stacks: dict[str, int]
    """Each player's chips."""
    prizes: dict[str, int]
    """What each would win, bounties apart."""
    deadline: Timestamp
    """When the offer lapses."""


@frozen
class DealAccepted(Event):
    """A player agrees to the deal."""

    type: Literal["deal_accepted"] = "deal_accepted"
    player: str
    """Who."""


@frozen
class DealFailed(Event):
    """There is no deal, and play goes on."""

    type: Literal["deal_failed"] = "deal_failed"
    reason: DealFailure
    """Why."""
    player: str | None
    """Who declined it or was removed."""


@frozen
class PlayStopping(Event):
    """No more hands are dealt. The money is settled when every table has closed."""

    type: Literal["play_stopping"] = "play_stopping"
    ending: Ending
    """Why."""
    by: str | None = None
    """The operator who cancelled it, if one is named."""
    reason: str | None = None
    """Why it was cancelled, if that is known."""
    cause: str | None = None
    """The `id` of the command that cancelled it."""


@frozen
class PlayStopped(Event):
    """Every table has closed. Those left are now placed by their chips, or refunded."""

    type: Literal["play_stopped"] = "play_stopped"
    basis: RefundBasis | None
    """Which rule of cancellation applies, if it was cancelled."""


@frozen
class PlayerPlaced(Event):
    """An entry's final place. A credit follows for the prize, less any ticket."""

    type: Literal["player_placed"] = "player_placed"
    player: str
    """Who."""
    entry: int
    """Their entry's number."""
    place: int
    """From 1. Tied entries all have the best of the places that they share."""
    prize: int
    """What it wins from the prize pool, any ticket included."""
    ticket: Ticket | None
    """The ticket that the backend must now issue, if it wins one."""
    bounties: int
    """What it was paid in bounties besides."""
    spent: int
    """What it cost in all: buy-in, fees, bounty, rebuys and add-on."""
    entrants: int
    """How many entries there were."""
    labels: tuple[str, ...] = ()
    """The entry's labels."""


@frozen
class EntryRefunded(Event):
    """What an entry still in play gets from a cancelled tournament. One credit follows."""

    type: Literal["entry_refunded"] = "entry_refunded"
    player: str
    """Who."""
    entry: int
    """Their entry's number."""
    pool: int
    """Its share of the prize pool."""
    fee: int
    """What comes back from the house."""
    bounty: int
    """What was on its head."""


@frozen
class WorkDeferred(Event):
    """There is more to do than one record holds, so it goes on in the next."""

    type: Literal["work_deferred"] = "work_deferred"
    at: Timestamp
    """When."""


@frozen
class WorkFinished(Event):
    """The work that was deferred is done."""

    type: Literal["work_finished"] = "work_finished"


@frozen
class TournamentEnded(Event):
    """Every entry is placed and paid, and the stream closes."""

    type: Literal["tournament_ended"] = "tournament_ended"
    entrants: int
    """How many entries there were, re-entries included."""
    prize_pool: int
    """What the prizes added up to."""
    overlay: int
    """What the house added, to meet the guarantee."""
    fees: int
    """What the house took."""


@frozen
class TournamentCancelled(Event):
    """Every refund is paid, and the stream closes."""

    type: Literal["tournament_cancelled"] = "tournament_cancelled"
    entrants: int
    """How many entries there were, re-entries included."""
    overlay: int
    """What the house added: the guarantee holds only in the money."""
    fees: int
    """What the house kept."""


TournamentEvent = (
    TournamentOpened
    | PlayerRegistered
    | PlayerUnregistered
    | ChipsBought
    | PlayerBarred
    | TournamentStarted
    | EntriesClosed
    | LevelStarted
    | BreakStarted
    | ClockStarted
    | ClockStopped
    | TournamentPaused
    | TournamentResumed
    | LastCallStarted
    | WaitExtended
    | TableAdded
    | PlayerSent
    | PlayerAssigned
    | StacksReported
    | ChipsDelivered
    | MoveOrdered
    | MoveMade
    | PlayerUnseated
    | TableBreaking
    | TableBroken
    | TablesTold
    | RoundStarted
    | RoundPlayed
    | RoundEnded
    | HandForHandStarted
    | HandForHandEnded
    | BountyWon
    | PlayerEliminated
    | DealProposed
    | DealOffered
    | DealAccepted
    | DealFailed
    | PlayStopping
    | PlayStopped
    | PlayerPlaced
    | EntryRefunded
    | WorkDeferred
    | WorkFinished
    | TournamentEnded
    | TournamentCancelled
)
