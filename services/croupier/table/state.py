"""The state of a table, and what can be worked out from it. Only `evolve` changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from croupier.decider.fields import stored_as
from croupier.decider.time import Timestamp, milliseconds
from croupier.engine import Game, Hand
from croupier.engine.variants import ForcedBets, variant_of
from croupier.proof.cut import PlayersCut
from croupier.table import events as e
from croupier.table.tournament_orders import TournamentTable


class Positions(NamedTuple):
    """Seats. The button's and the small blind's may be empty."""

    button: int
    small_blind: int
    big_blind: int


@dataclass(slots=True)
class Seat:
    player: str
    number: int
    chips: int
    """As they stood when the hand in play began."""
    time_bank_ms: int = 0
    labels: tuple[str, ...] = ()
    sitting_out: bool = False
    owes_big_blind: bool = False
    owes_small_blind: bool = False
    posts_blind: bool = False
    straddles: bool = False
    runs_it_twice: bool = False
    timeouts: int = 0
    """In a row."""
    leaving: e.PlayerLeaving | None = None
    top_up: e.TopUpDeferred | None = None
    to_take: int = 0
    """In a tournament, the chips that an operator has ordered taken when the hand ends."""
    plan: e.DeparturePlanned | None = None
    stand_up: e.StandUpScheduled | e.StandUpSuspended | None = None
    disconnected: bool = False
    extended_turn: int | None = None
    """The turn of their latest hand that was extended for a lost connection."""
    promise: str | None = None
    """For the next deck that is committed."""
    stakes_raised: bool = False
    """From when a rise in the stakes sits them out until they are next dealt in. They miss no blind."""
    card_key: str | None = None
    """For the next hand."""
    needs_card_key: bool = False
    """At a table with sealed cards, until they have set one."""

    @property
    def is_absent(self) -> bool:
        return self.sitting_out or self.needs_card_key

    @property
    def is_away(self) -> bool:
        return self.is_absent or not self.chips

    @property
    def is_out_for_higher_stakes(self) -> bool:
        return self.sitting_out and self.stakes_raised

    @property
    def stand_up_at(self) -> Timestamp | None:
        return self.stand_up.at if isinstance(self.stand_up, e.StandUpScheduled) else None

    @property
    def owes(self) -> bool:
        return self.owes_big_blind or self.owes_small_blind


@dataclass(slots=True)
class FinishedHand:
    """What `show_cards` needs of the latest hand, until the next begins."""

    seats: dict[str, int]
    sealed: str
    shown: list[str]


@dataclass(slots=True)
class NextDeck:
    """The deck that is committed for the next hand, with the secrets that have come for it."""

    committed: e.DeckCommitted
    secrets: dict[str, str] = field(default_factory=dict)
    """By player."""

    def cut_for(self, seats: Mapping[str, int]) -> PlayersCut:
        """A deck with terms is cut only by those who are dealt in."""
        committed, came = self.committed, self.secrets
        promises = {
            who: made for who, made in committed.promises.items() if who in seats or not committed.terms
        }
        secrets = {player: came[player] for player in promises if player in came}
        withheld = {player: made for player, made in promises.items() if player not in came}
        return PlayersCut(committed.root, secrets, withheld, committed.terms)


@dataclass(slots=True)
class Table:
    settings: e.TableOpened
    game: Game
    """The stakes of the next hand."""
    seats: dict[str, Seat] = field(default_factory=dict)
    """By player."""
    hands: int = 0
    turns: int = 0
    positions: Positions | None = None
    """Those of the latest hand that was no bomb pot."""
    hand: Hand | None = None
    sealed: str = ""
    """The cards of the hand in play, which only the deck key opens."""
    deadline: Timestamp | None = None
    """Of the turn in play."""
    on_time_bank: bool = False
    next_hand_at: Timestamp | None = None
    own_pause: Annotated[bool, stored_as("own_pause", "paused")] = False
    room_pause: bool = False
    closing: e.TableClosing | None = None
    closed: bool = False
    in_tournament: Annotated[TournamentTable | None, stored_as("in_tournament", "duties")] = None
    waiting: list[str] = field(default_factory=list)
    """The waiting list, in order."""
    offers: dict[str, e.SeatOffered] = field(default_factory=dict)
    """By player. They stay on the waiting list meanwhile."""
    left_with: dict[str, e.StackRemembered] = field(default_factory=dict)
    """By player, oldest first."""
    finished: FinishedHand | None = None
    maintenance: bool = False
    change: e.TableChanged | None = None
    """New settings that wait for the hand in play to end."""
    next_deck: NextDeck | None = None
    """At a table where the players cut."""
    unopened: list[tuple[int, str]] = field(default_factory=list)
    """The hand and the player of each recent promise that was listed, and was not in the cut."""
    came_for_lower_stakes: list[str] = field(default_factory=list)
    """Who was seated or waiting when the stakes rose, and has yet to be sat out for it."""
    may_join_at: dict[str, Timestamp] = field(default_factory=dict)
    """For the latest players who let an offer go, from when they may wait again. Oldest first."""
    held: bool = False
    """From a restore until it is confirmed."""
    bomb_pot_button: int = 0
    """The button's seat in the latest bomb pot."""
    card_keys: dict[str, str] | None = None
    """By player, those of the latest hand, if its cards were sealed."""

    @classmethod
    def begin(cls, opened: e.TableOpened) -> "Table":
        return cls(opened, opened.game)

    def skip_hands(self, up_to: int) -> None:
        """An importer counts turns itself, so an imported table skips none."""
        self.hands, self.finished = up_to, None
        if self.settings.policy.is_live:
            self.turns = up_to

    @property
    def due_ms(self) -> int | None:
        """When the table next acts by itself."""
        due = self.play_due
        if self.offers and not self.maintenance:
            due = min(filter(None, (due, *(offer.deadline for offer in self.offers.values()))))
        if self.settings.sit_out_minutes:
            due = min(filter(None, (due, *(seat.stand_up_at for seat in self.seats.values()))), default=None)
        return None if due is None or self.stopped else milliseconds(due)

    @property
    def play_due(self) -> Timestamp | None:
        """When the turn ends or the next hand starts. An import has no clock, so it can go on later."""
        return (self.deadline or self.next_hand_at) if self.settings.policy.is_live else None

    @property
    def next_settings(self) -> e.TableOpened:
        """With any change that waits for the hand in play to end."""
        return self.change.applied_to(self.settings) if self.change else self.settings

    @property
    def blinds_can_be_owed(self) -> bool:
        """Whether a newcomer, or a player whom the blinds have passed, must wait or post."""
        has_blinds = variant_of(self.game).forced_bets is ForcedBets.BLINDS
        return has_blinds and not self.settings.policy.deals_in_the_absent and not self.has_only_bomb_pots

    @property
    def has_only_bomb_pots(self) -> bool:
        return self.settings.bomb_pot is not None and self.settings.bomb_pot.every == 1

    @property
    def paused(self) -> bool:
        return self.own_pause or self.room_pause

    @property
    def stopped(self) -> bool:
        """Whether it or its tournament is paused, or it is held. Each pause needs its own resume."""
        is_stopped_here = self.own_pause or self.room_pause or self.held
        return is_stopped_here or (self.in_tournament is not None and self.in_tournament.orders.paused)

    @property
    def may_deal(self) -> bool:
        must_wait = self.paused or self.maintenance
        return not must_wait and (self.in_tournament is None or self.in_tournament.allow_a_hand)

    @property
    def seals(self) -> list[str]:
        """All that a dealer must be able to open, for play to go on."""
        ahead = self.next_deck.committed.sealed if self.next_deck else ""
        return [sealed for sealed in (self.sealed, ahead) if sealed]

    def ready(self) -> list[Seat]:
        """Who could be dealt in."""
        absent_too = self.settings.policy.deals_in_the_absent
        return [seat for seat in self.seats.values() if seat.chips and (absent_too or not seat.is_absent)]

    def runs_it_twice(self, player: str) -> bool:
        return self.seats[player].runs_it_twice

    def is_dealt_without_key(self, player: str) -> bool:
        """Such a player cannot see their cards. Only a tournament deals one in."""
        return self.card_keys is not None and player not in self.card_keys and self.in_hand(player)

    def free_seats(self) -> list[int]:
        """Those that are offered to someone are among them."""
        taken = {seat.number for seat in self.seats.values()}
        return [number for number in range(1, self.settings.seats + 1) if number not in taken]

    def offered_to(self, number: int) -> str | None:
        return next((offer.player for offer in self.offers.values() if offer.seat == number), None)

    def in_hand(self, player: str) -> bool:
        return self.hand is not None and player in self.hand.started.seats
