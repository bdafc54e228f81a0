"""What happens between players' actions: the next turn, a street, the showdown or the payout."""

from collections.abc import Callable, Sequence

from croupier.decider import versions
from croupier.decider.time import Timestamp
from croupier.engine.betting import next_turn
from croupier.engine.cards import STREET_SLICES, CardSource, board_place
from croupier.engine.events import CardsNeeded, HandEnded, HandEvent, PlayerActed, RunningTwice, StreetDealt
from croupier.engine.game import Action, Street
from croupier.engine.hand import Hand, Player
from croupier.engine.pots import distribute, pots, rake_paid, unmatched
from croupier.engine.showdown import show_early, showdown

_Choice = Callable[[str], bool]

_NEXT_STREET = {place.start: street for street, place in STREET_SLICES.items()}


def follow(
    hand: Hand, cards: CardSource, deadline: Timestamp, runs_it_twice: _Choice = lambda player: False
) -> Sequence[HandEvent]:
    """The next events, to fold before asking again: none while the hand waits, or once it is over.

    `runs_it_twice` says whether a player has opted to run it twice.
    """
    if hand.turn is not None or hand.over:
        return ()
    if not hand.betting_over and (turn := next_turn(hand, deadline)):
        return (turn,)
    events = _after_betting(hand, cards, runs_it_twice)
    return () if hand.needed and events[0] == hand.needed else events


def _after_betting(hand: Hand, cards: CardSource, runs_it_twice: _Choice) -> Sequence[HandEvent]:
    street = _NEXT_STREET.get(len(hand.board))
    # A bomb pot's boards get each street in turn, and a second run follows the whole of the first.
    if hand.second_board is not None and (street is None or hand.started.boards > 1):
        for run, board in enumerate(hand.boards, 1):
            if len(board) < len(hand.board):
                return (_deal(cards, _NEXT_STREET[len(board)], board, run),)
    live = hand.live_players()
    if hand.started.house and not hand.board and len(live) > 1:
        for player in live:
            if player.id in hand.started.house.folded_unasked and player.acted_on is None:
                return (PlayerActed(player=player.id, action=Action.FOLD, to=player.bet, all_in=False),)
    last_betting = street is None or sum(1 for player in live if player.stack) < 2
    if last_betting and (returns := unmatched(hand)):
        return returns

    if len(live) > 1 and street is not None:
        if last_betting and _is_to_be_run_twice(hand, live, runs_it_twice):
            return (RunningTwice(),)
        if last_betting and (shown := show_early(hand, cards)):
            return (shown,) if isinstance(shown, CardsNeeded) else shown
        return (_deal(cards, street, hand.board, run=1),)
    if len(live) > 1 and not hand.shown_down:
        return (showdown(hand, cards),)

    formed = pots(hand)
    paid, stacks = distribute(hand, formed), hand.stacks()
    for pot in paid:
        for winner, chips in pot.winners.items():
            stacks[winner] += chips
    rake = rake_paid(hand, paid, formed) if hand.started.rules >= versions.RAKE_IS_SHARED_BY_PLAYER else {}
    return (*paid, HandEnded(hand=hand.started.hand, stacks=stacks, rake_paid=rake))


def _is_to_be_run_twice(hand: Hand, live: Sequence[Player], has_opted_in: _Choice) -> bool:
    """It is settled as the betting ends, so that nobody can opt in after seeing another's cards."""
    if hand.second_board is not None or hand.needed or any(player.shown for player in live):
        return False
    house = hand.started.house
    return bool(house and house.run_twice) or all(has_opted_in(player.id) for player in live)


def _deal(cards: CardSource, street: Street, board: str, run: int) -> StreetDealt | CardsNeeded:
    place = board_place(street, run)
    if dealt := cards.street(place):
        return StreetDealt(street=street, cards=dealt, board=board + dealt, salt=cards.salt(place), run=run)
    return CardsNeeded(street=street, run=run)
