"""The command that opens a tournament, with every setting and the rules by which the settings must agree."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from croupier.decider import fields as f
from croupier.decider.commands import (
    Closure,
    Example,
    NewStreamId,
    Sender,
)
from croupier.decider.events import made_from
from croupier.decider.step import Opening
from croupier.engine import Structure, VariantName
from croupier.engine.variants import VARIANTS
from croupier.messages.table_settings import TimeBankRefillSetting
from croupier.tournament import settings as s
from croupier.tournament.commands.base import TournamentCommand
from croupier.tournament.events import TournamentOpened
from croupier.tournament.levels import Pace, ready_made

_NOT_IN_A_LOTTERY = {
    **dict.fromkeys(("guarantee", "ticket", "flight_of"), "it pays the prize pool that is drawn, in money"),
    **dict.fromkeys(
        ("re_entries", "rebuy", "add_on", "late_registration_levels"), "its draw is known from the start"
    ),
    "starts_at": "it starts only when it is full",
}


class OpenTournament(
    TournamentCommand,
    Opening,
    sender=Sender.STAFF,
    moves_money=False,
    closed_by=Closure.MAINTENANCE | Closure.HOLD,
):
    """Open a tournament for registration. Every setting has a default.

    This brings `tournament_opened`.
    """

    example = Example(id="c17", tournament="m1", currency="EUR", buy_in=2000, fee=200, payouts=[50, 30, 20])

    tournament: NewStreamId
    """An id that no table or tournament has ever had: at most 100 characters, and no `~`."""
    structure: Annotated[Structure, f.WORD] = Structure.NO_LIMIT
    """How much may be bet."""
    hi_lo: bool = False
    """Whether an eight-or-better low takes half of each pot."""
    cap: f.Cap = 4
    """Fixed-limit only: the most bets in a round."""
    cap_heads_up: bool = True
    """Fixed-limit only: false lifts the cap when two players are left in the hand."""
    seats: f.SeatCount = 9
    """How many seats each table has. Left out, 9, or as many as the variant's deck serves."""
    chips: f.Chips = 10_000
    """The starting stack."""
    levels: Annotated[tuple[s.LevelSetting, ...], Field(min_length=1, max_length=s.MAX_LEVELS)] | None = None
    """The blind levels. Past the last, each doubles the stakes.

    Those further levels last as long as the last one. If the last level has neither a small blind nor an
    ante, they have a small blind of half the big blind, so that a tournament of absent players ends.
    """
    pace: Annotated[Pace, f.WORD] | None = None
    """Ready-made levels, in place of `levels`. With neither, `regular`.

    A level lasts 20 minutes at `slow`, 10 at `regular`, 5 at `turbo` and 2 at `hyper`. The starting stack is
    200 big blinds at `slow`, 50 at `hyper`, and otherwise 100. The blinds rise tenfold in seven levels, with
    a break of five minutes after each hour. No-limit has a big-blind ante from level 4. Short deck has an
    ante of half the blind.
    """
    currency: f.Currency = "PLAY"
    """Money is in this currency's smallest unit."""
    buy_in: f.ChipsOrZero = 0
    """What each entry adds to the prize pool."""
    fee: f.ChipsOrZero = 0
    """What each entry pays the house, on top of the buy-in."""
    bounty: f.ChipsOrZero = 0
    """What each entry puts on its own head, on top of the buy-in."""
    progressive: bool = False
    """Whether half of each bounty won joins the winner's own."""
    guarantee: f.ChipsOrZero = 0
    """The least prize pool, bounties apart. The house adds what the entries leave short."""
    payouts: s.Payouts | None = None
    """Percentages of the prize pool, from first place down. Left out, about 15% of the field is paid."""
    ticket: s.TicketSetting | None = None
    """Makes it a satellite, which pays tickets in place of `payouts`."""
    starts_at: f.Time | None = None
    """It starts by itself at this time, or is cancelled if it has fewer than `min_entrants`."""
    starts_with: s.Entrants | None = None
    """A sit-and-go: it starts by itself when this many have registered."""
    min_entrants: s.Entrants = 2
    """The fewest with which it can start."""
    max_entrants: s.Entrants = s.MAX_ENTRANTS
    """The most entries, re-entries included. Those that come from flights do not count."""
    late_registration_levels: s.CountOrZero = 0
    """Entries, re-entries, rebuys and the add-on stay open to the end of this level and its break."""
    re_entries: s.CountOrZero = 0
    """How often a busted player may register again."""
    rebuy: s.RebuySetting | None = None
    """Allows rebuys. Not with a bounty."""
    add_on: s.AddOnSetting | None = None
    """Allows an add-on."""
    action_seconds: f.ActionSeconds = 30.0
    """A player's time for each turn."""
    time_bank_seconds: f.Seconds = 0.0
    """Extra time that each entry has in all, used when a turn's time runs out."""
    timeouts_to_sit_out: Annotated[int, Field(ge=0, le=1_000), f.WHOLE] = 2
    """A player who ends a hand with this many timeouts in a row is sat out. 0 is never."""
    pause_seconds: f.Seconds = 2.0
    """The wait between hands."""
    labels: f.Labels = ()
    """A few short strings, such as a brand or a league. Its tables carry them too."""
    name: f.Name | None = None
    """What a lobby calls it. Anyone may see it, and it need not be unique.

    The tournament's tables have this name too.
    """
    time_bank_refill: TimeBankRefillSetting | None = None
    """Gives back some of the time bank every so many hands, up to `time_bank_seconds`."""
    disconnect_seconds: f.Seconds = 0.0
    """How much longer a disconnected player's turn is, once a hand. See `set_connection`."""
    variant: Annotated[VariantName, f.WORD] = VariantName.HOLDEM
    """Which poker game: its deck, its hole cards, its order of hands and its forced bets."""
    players_cut: bool = False
    """Whether the players' secrets cut each deck, so that the house cannot choose the deck. See `cut`."""
    sealed_cards: bool = False
    """Whether each player's cards are encrypted to a key of their own device. See `set_card_key`."""
    flight_of: NewStreamId | None = None
    """Makes it a flight of this tournament, its final, which must be open and not have started.

    The two must have the same currency, game and bounty. The final answers a moment later, with
    `flight_admitted` or `flight_refused` in the flight's stream.
    """
    ends_after_level: s.Count | None = None
    """A flight's last level. Its entries, chips, prize pool and bounties then go to the final."""
    registration_opens_at: f.Time | None = None
    """Nobody can register before this time. Left out, registration opens at once.

    The event `registration_opened` marks this time.
    """
    multipliers: s.Multipliers | None = None
    """Makes a sit-and-go a lottery. The prize pool is `buy_in` times the one that is drawn at the start.

    The average multiplier, by weight, must be at most `starts_with`. A lottery has just that many entrants.
    """
    by: f.Id | None = None
    """Which operator opens it, if one does."""

    @model_validator(mode="after")
    def _suits_a_lottery(self) -> Self:
        if not self.multipliers:
            return self
        if not (entrants := self.starts_with) or entrants > s.MAX_IN_A_LOTTERY:
            raise ValueError(f"multipliers need starts_with, of at most {s.MAX_IN_A_LOTTERY}")
        if not self.buy_in:
            raise ValueError("multipliers need a buy_in to multiply")
        for name, why in _NOT_IN_A_LOTTERY.items():
            if getattr(self, name):
                raise ValueError(f"a lottery takes no {name}, since {why}")
        if self.min_entrants not in (2, entrants) or self.max_entrants not in (s.MAX_ENTRANTS, entrants):
            raise ValueError(
                "a lottery has exactly starts_with entrants, so leave min_entrants and max_entrants out"
            )
        if any(len(each.payouts or self.payouts or ()) > entrants for each in self.multipliers):
            raise ValueError("a lottery's payouts must not have more places than starts_with")
        if fault := s.fault_in_odds(self.multipliers, entrants, self.buy_in):
            raise ValueError(fault)
        return self

    @model_validator(mode="after")
    def _settings_agree(self) -> Self:
        late = self.late_registration_levels
        if self.levels and self.pace:
            raise ValueError("give either levels or pace")
        if self.time_bank_refill and not self.time_bank_seconds:
            raise ValueError("time_bank_refill needs time_bank_seconds")
        if self.payouts and self.ticket:
            raise ValueError("give either payouts or ticket")
        if self.progressive and not self.bounty:
            raise ValueError("progressive needs a bounty")
        if self.rebuy and self.bounty:
            raise ValueError("a rebuy buys no new bounty, so with a bounty use re_entries")
        if (self.re_entries or self.rebuy or self.add_on) and not late:
            raise ValueError("re_entries, rebuy and add_on need late_registration_levels of 1 or more")
        if self.add_on and (self.add_on.from_level or late) > late:
            raise ValueError("the add-on's from_level must not be more than late_registration_levels")
        if self.starts_at and (self.registration_opens_at or "") >= self.starts_at:
            raise ValueError("registration_opens_at must be before starts_at")
        if self.min_entrants > self.max_entrants:
            raise ValueError("min_entrants must not be more than max_entrants")
        if self.starts_with and not self.min_entrants <= self.starts_with <= self.max_entrants:
            raise ValueError("starts_with must be from min_entrants to max_entrants")
        return self

    @model_validator(mode="after")
    def _suits_the_variant(self) -> Self:
        variant = VARIANTS[self.variant]
        small_blind = max((level.small_blind for level in self.levels or ()), default=0)
        seats_fault = variant.seats_fault(self.seats) if "seats" in self.model_fields_set else None
        if fault := variant.stakes_fault(small_blind, self.hi_lo) or seats_fault:
            raise ValueError(fault)
        return self

    @model_validator(mode="after")
    def _suits_a_flight(self) -> Self:
        if (self.flight_of is None) != (self.ends_after_level is None):
            raise ValueError("give flight_of and ends_after_level together")
        if self.ends_after_level is None:
            return self
        if self.flight_of == self.tournament:
            raise ValueError("flight_of must name another tournament")
        if self.guarantee or self.payouts or self.ticket:
            raise ValueError("a flight pays no prizes, so give guarantee, payouts and ticket to its final")
        if self.add_on and (self.add_on.from_level or self.late_registration_levels) > self.ends_after_level:
            raise ValueError("the add-on's from_level must not be more than ends_after_level")
        return self

    def opened(self) -> TournamentOpened:
        variant = VARIANTS[self.variant]
        levels = tuple(level.level() for level in self.levels or ())
        late = self.late_registration_levels
        lottery_field = self.starts_with if self.multipliers else None
        return made_from(
            TournamentOpened,
            self,
            multipliers=tuple(each.multiplier() for each in self.multipliers) if self.multipliers else None,
            min_entrants=lottery_field or self.min_entrants,
            max_entrants=lottery_field or self.max_entrants,
            levels=levels or ready_made(self.pace or Pace.REGULAR, self.chips, self.structure, variant),
            seats=min(self.seats, variant.most_players()),
            ticket=self.ticket.ticket() if self.ticket else None,
            rebuy=self.rebuy.rebuy(self.buy_in, self.chips) if self.rebuy else None,
            add_on=self.add_on.add_on(self.buy_in, self.chips, late) if self.add_on else None,
            time_bank_refill=self.time_bank_refill.refill() if self.time_bank_refill else None,
        )
