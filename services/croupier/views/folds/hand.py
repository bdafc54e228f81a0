"""What the hand in play adds to the list of hands, and to each player's statistics."""

from dataclasses import dataclass, field

from croupier.decider.events import Event
from croupier.engine import Action, Hand, Street
from croupier.engine import events as e
from croupier.engine.pots import rake_paid
from croupier.table.events import HandVoided
from croupier.views.folds.changes import Counts

_BETS_AND_RAISES = Action.BET, Action.RAISE


def pot_of(hand: Hand) -> int:
    """All that has been put in, with this street's bets."""
    return sum(player.paid + player.dead for player in hand.players)


@dataclass(slots=True)
class HandView:
    first_seq: int
    counts: dict[str, Counts]
    shown: dict[str, str] = field(default_factory=dict)
    """In the order in which they were shown."""
    preflop_raises: int = 0
    pots: list[e.PotDistributed] = field(default_factory=list)
    voided: bool = False

    @classmethod
    def begin(cls, event: e.HandStarted, seq: int) -> "HandView":
        return cls(seq, {player: Counts(hands=1) for player in event.stacks})

    @property
    def rake(self) -> int:
        return sum(pot.rake for pot in self.pots)

    def evolve(self, event: Event, hand: Hand) -> None:
        """`hand` is as it stood before the event."""
        match event:
            case e.TurnStarted():  # It is as common as an action, so it need not try every case.
                pass
            # An imported hand may fold a player who had no turn, and that is not counted.
            case e.PlayerActed() if hand.turn:
                self._count_action(event, hand.turn, hand.board)
            case e.StreetDealt(street=Street.FLOP):
                for live in hand.live_players():
                    self.counts[live.id].flops = 1
            case e.CardsShown():
                self.shown[event.player] = event.cards
            case e.Showdown():
                self.shown |= {shown.player: shown.cards for shown in event.hands}
                for player in (*(shown.player for shown in event.hands), *event.mucked):
                    self.counts[player].showdowns = 1
            case e.PotDistributed():
                self.pots.append(event)
                for player in event.winners:
                    self.counts[player].showdowns_won = self.counts[player].showdowns
            case e.HandEnded():
                # Under version 1 of the rules the event does not say.
                for player, chips in (event.rake_paid or rake_paid(hand, self.pots)).items():
                    self.counts[player].rake = chips
            case HandVoided():
                self.voided = True

    def _count_action(self, event: e.PlayerActed, turn: e.TurnStarted, board: str) -> None:
        counts = self.counts[event.player]
        raises, calls = event.action in _BETS_AND_RAISES, event.action is Action.CALL
        if board:
            counts.postflop_bets += raises
            counts.postflop_calls += calls
            return
        counts.acted_preflop = 1
        counts.put_in_preflop |= raises or calls
        counts.raised_preflop |= raises
        if self.preflop_raises == 1 and turn.min_to is not None:
            counts.three_bet_chances, counts.three_bets = 1, int(raises)
        self.preflop_raises += raises
