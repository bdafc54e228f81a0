"""The state of a tournament, and what can be worked out from it. Only `evolve` changes it."""

from dataclasses import dataclass, field, replace
from typing import Annotated, NamedTuple

from croupier.decider.fields import MAX_CHIPS, stored_as
from croupier.decider.time import Timestamp, milliseconds
from croupier.tournament import events as e
from croupier.tournament import payouts
from croupier.tournament.finishers import Finishers, NextToPlace, Placing
from croupier.tournament.flight_state import MAX_IN_A_FLIGHT, AsFinal, AsFlight, Carried
from croupier.tournament.seating import Seating
from croupier.tournament.terms import Prize


@dataclass(slots=True)
class Entrant:
    number: int
    player: str
    re_entry: int
    labels: tuple[str, ...]
    chips: int
    """As last reported, with any that are still on their way to the table."""
    bounty: int
    """The bounty on this player."""
    pool: int
    """What it has paid into the prize pool."""
    fees: int
    time_bank_seconds: float
    sitting_out: bool = False
    disconnected: bool = False
    due_big_blind: bool = False
    """Whether it left its last table to even the tables out, rather than because that table broke."""
    undelivered: int = 0
    bounties: int = 0
    """The bounties that this entry has won and been paid."""
    rebuys: int = 0
    has_add_on: bool = False
    out: bool = False
    ticket: str | None = None
    """The id of the ticket that paid for it, if one did."""
    to_take: int = 0
    """The chips that an operator has ordered taken, of which the table has not yet reported."""
    card_key: str | None = None
    """As it was when they last left a table."""
    disqualified: bool = False
    carried: Carried | None = None
    """In a final, what it did in its flight, unless it is a direct entry."""

    @property
    def missed_the_final(self) -> bool:
        return self.carried is not None and not self.carried.plays_on


class Refund(NamedTuple):
    entry: int
    pool: int


@dataclass(slots=True)
class Tournament:
    settings: e.TournamentOpened

    entries: dict[int, Entrant] = field(default_factory=dict)
    latest: dict[str, int] = field(default_factory=dict)
    """The number of each player's latest entry."""
    registrations: int = 0
    registration_opened: bool = False
    """Whether its `registration_opens_at` has come."""
    renamed: bool = False
    """Whether its name or its labels have changed since the start. Its orders then carry both."""
    barred: set[str] = field(default_factory=set)
    redeemed: set[str] = field(default_factory=set)
    """The tickets that have paid for entries, and have not been returned."""
    left: int = 0
    """How many players are still in."""
    chips: int = 0
    """The chips in play."""
    collected: int = 0
    """What entries and purchases have paid into the prize pool. A lottery's draw replaces it by its own."""
    fees: int = 0
    longest_entry: int = 0
    """The most characters in any entry's player, labels and ticket, which limits how many fit in a record."""

    level: e.LevelStarted | None = None
    on_break: bool = False
    clock: e.ClockStarted | None = None
    clock_left_ms: int | None = None
    """As it stood when the clock last stopped. A level that goes by hands has no clock."""
    deadline: Timestamp | None = None
    """When the deal on offer expires, or else the last chance to enter or rebuy."""
    awaits_entrants: bool = False
    """Whether the last player waits for newcomers, because the pool is short of the guarantee."""
    own_pause: Annotated[bool, stored_as("own_pause", "paused")] = False
    room_pause: bool = False
    maintenance: bool = False
    held: bool = False
    """From a restore until it is confirmed."""
    work_due: Timestamp | None = None
    """When to go on with work that did not fit in one log record."""

    seating: Annotated[Seating, stored_as("seating", "floor")] = field(default_factory=Seating)
    unsent_orders: Annotated[dict[str, None], stored_as("unsent_orders", "untold")] = field(
        default_factory=dict
    )
    """The tables that have not been sent the latest orders."""
    round: e.RoundStarted | None = None
    """The latest round of hand-for-hand play, or the stop for a deal."""
    in_round: bool = False
    awaited: set[str] = field(default_factory=set)
    """The tables that have not finished it."""
    hand_for_hand: bool = False

    deals: int = 0
    proposal: e.DealProposed | None = None
    offer: e.DealOffered | None = None
    accepted: list[str] = field(default_factory=list)
    deal: e.DealMade | None = None
    """The deal that has fixed the prizes, while play goes on for what it left."""

    finishers: Finishers = field(default_factory=Finishers)
    had_a_bust: bool = False
    to_revise: dict[int, Placing] = field(default_factory=dict)
    """What each entry had before a disqualification, until it has been placed again."""
    forfeited: int = 0
    """The bounties that are kept for the champion."""
    kept_prizes: dict[str, int] = field(default_factory=dict)
    """What held players have won, until play stops or they are released or disqualified."""
    final: e.EntriesClosed | None = None
    stopping: e.PlayStopping | None = None
    stopped: e.PlayStopped | None = None
    refunds: list[Refund] = field(default_factory=list)
    """Those still to be paid, the next one last."""
    closed: bool = False

    draws: int = 0
    """How many draws a lottery has committed to."""
    sealed_draw: e.DrawCommitted | None = None
    drawn: e.MultiplierDrawn | None = None

    as_flight: AsFlight = field(default_factory=AsFlight)
    as_final: AsFinal = field(default_factory=AsFinal)
    deferred_start: e.StartDeferred | None = None

    @classmethod
    def begin(cls, opened: e.TournamentOpened) -> "Tournament":
        return cls(opened)

    @property
    def due_ms(self) -> int | None:
        """When the tournament next acts by itself."""
        timers = [] if self.held else [self.work_due, self.registration_due]
        if not self.clocks_stand:
            timers += [self.deadline, self.clock.until if self.clock else None]
            timers += [] if self.level or self.start_is_deferred else [self.settings.starts_at]
        due = min(filter(None, timers), default=None)
        return None if due is None else milliseconds(due)

    @property
    def start_is_deferred(self) -> bool:
        return self.deferred_start is not None and self.deferred_start.starts_at == self.settings.starts_at

    @property
    def own_entries(self) -> int:
        """How many entries were made here, and not in a flight."""
        return len(self.entries) - self.as_final.carried

    @property
    def most_held(self) -> int:
        """The limit on its chips, and on its money. A final keeps room for each flight that it awaits."""
        if self.settings.flight_of:
            return MAX_IN_A_FLIGHT
        return MAX_CHIPS - MAX_IN_A_FLIGHT * len(self.as_final.awaited)

    @property
    def is_for_flights_only(self) -> bool:
        """Whether it is a final that would otherwise give away for nothing what its flights pay for."""
        return bool(self.as_final.paid_flights) and not self.settings.buy_in

    @property
    def is_between_days(self) -> bool:
        """Whether it is a final that has entries from a flight, and has not started."""
        return self.as_final.carried > 0 and not self.level

    @property
    def registration_due(self) -> Timestamp | None:
        """When registration is to open, if that is still to come."""
        is_past = self.registration_opened or self.final or self.stopping
        return None if is_past else self.settings.registration_opens_at

    @property
    def awaits_draw(self) -> bool:
        return bool(self.settings.multipliers) and not self.drawn

    @property
    def paused(self) -> bool:
        return self.own_pause or self.room_pause

    @property
    def clocks_stand(self) -> bool:
        return self.paused or self.maintenance or self.held or self.stopping is not None

    @property
    def places_paid(self) -> int:
        return self.final.prizes[-1].last_place if self.final and self.final.prizes else 0

    @property
    def tickets(self) -> int:
        """How many a satellite pays, once entries have closed."""
        if not self.final or not self.settings.ticket:
            return 0
        return max((prize.last_place for prize in self.final.prizes if prize.ticket), default=0)

    @property
    def eligible(self) -> int:
        """How many entries are not disqualified."""
        return len(self.entries) - self.finishers.disqualified

    def prizes(self) -> tuple[Prize, ...]:
        """Provisional until entries close. A flight has none, and nor has a lottery before its draw."""
        if self.settings.flight_of or self.awaits_draw:
            return ()
        if self.final:
            return payouts.among_fewer(self.final.prizes, self.eligible)
        settings = replace(self.settings, payouts=self.drawn.payouts) if self.drawn else self.settings
        prizes = payouts.prizes(settings, len(self.entries), self.prize_pool())
        return payouts.among_fewer(prizes, self.eligible)

    def placings(self) -> dict[int, Placing]:
        """What each entry that has been placed was last given."""
        placed = self.finishers.placed_so_far(len(self.entries))
        return self.to_revise | {due.entry: Placing(due.place, self.prize_for(due)) for due in placed}

    def prize_pool(self, added: int = 0) -> int:
        if self.awaits_draw:
            return self.settings.buy_in * min(each.times for each in self.settings.multipliers or ())
        return max(self.collected + added, self.settings.guarantee)

    def entry_of(self, player: str) -> Entrant:
        return self.entries[self.latest[player]]

    def survivors(self) -> list[Entrant]:
        """The entries still in: the largest stack first, and then the earliest entry."""
        players = [*self.seating.table_of, *self.seating.waiting.items]
        return sorted(map(self.entry_of, players), key=lambda entry: (-entry.chips, entry.number))

    def worth(self, first_place: int, last_place: int) -> int:
        return payouts.worth(self.final.prizes if self.final else (), first_place, last_place)

    def prize_for(self, due: NextToPlace) -> int:
        entry, deal = self.entries[due.entry], self.deal
        if self.offer and self.stopping and not entry.out:
            return self.offer.prizes[entry.player]
        if deal and entry.player in deal.prizes and entry is self.entry_of(entry.player):
            return deal.prizes[entry.player] + due.share_of(deal.left_to_play_for if due.place == 1 else 0)
        return due.share_of(self.worth(due.place, due.last_place)) if due.place <= self.places_paid else 0
