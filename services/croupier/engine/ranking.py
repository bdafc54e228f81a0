"""Ranks five to seven cards, for high and for low. A greater strength is a better hand.

Each card is one number, and a hand is their sum: a count of each rank, and above it a count of each suit.
Without a flush the rank counts alone decide, and with one the suit's ranks do, so two tables answer
everything. Each row is worked out the first time that it is asked for, which keeps the import instant.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum

from croupier.engine.cards import DECK, RANKS, SUITS


class Rank(StrEnum):
    """The kind of a high hand."""

    HIGH_CARD = "high_card"
    PAIR = "pair"
    TWO_PAIR = "two_pair"
    THREE_OF_A_KIND = "three_of_a_kind"
    STRAIGHT = "straight"
    FLUSH = "flush"
    FULL_HOUSE = "full_house"
    FOUR_OF_A_KIND = "four_of_a_kind"
    STRAIGHT_FLUSH = "straight_flush"
    ROYAL_FLUSH = "royal_flush"


NO_LOW = 0

_WEAKEST_FIRST = tuple(Rank)
_ACE = RANKS.index("A")
_FIVE = RANKS.index("5")
_LOW_RANKS = "A2345678"

_SUIT_SHIFT = 3 * len(RANKS)
_RANK_COUNTS = (1 << _SUIT_SHIFT) - 1
_NUMBER = {c: (1 << 3 * RANKS.index(c[0])) + (1 << _SUIT_SHIFT + 4 * SUITS.index(c[1])) for c in DECK}
# Counting each suit from three makes its fifth card set the top bit of its four.
_FROM_THREE = 0x3333 << _SUIT_SHIFT
_FIVE_OF_A_SUIT = 0x8888 << _SUIT_SHIFT
_FLUSH_SUIT = {8 << _SUIT_SHIFT + 4 * place: suit for place, suit in enumerate(SUITS)}


def high(cards: Sequence[str]) -> int:
    """The strength of the best five cards."""
    total = _FROM_THREE
    for card in cards:
        total += _NUMBER[card]
    if not total & _FIVE_OF_A_SUIT:
        return _UNSUITED[total & _RANK_COUNTS]
    # Five of seven cards in one suit leave too few for a full house or four of a kind.
    suit = _FLUSH_SUIT[total & _FIVE_OF_A_SUIT]
    return _SUITED[sum(_NUMBER[card] for card in cards if card[1] == suit) & _RANK_COUNTS]


def rank_of(strength: int) -> Rank:
    return _WEAKEST_FIRST[strength >> 20]


def low(cards: Iterable[str]) -> int:
    """The strength of the best eight-or-better low, or `NO_LOW`."""
    ranks = _low_ranks(cards)
    return 256 - sum(1 << _LOW_RANKS.index(rank) for rank in ranks) if ranks else NO_LOW


def low_name(cards: Iterable[str]) -> str | None:
    """The best low from the top card down, such as 7432A."""
    return _low_ranks(cards)[::-1] or None


def _low_ranks(cards: Iterable[str]) -> str:
    held = {card[0] for card in cards}
    ranks = "".join(rank for rank in _LOW_RANKS if rank in held)
    return ranks[:5] if len(ranks) >= 5 else ""


def _rank_unsuited(counts: dict[int, int]) -> int:
    ranks = list(counts)
    first, second, *_ = sorted(ranks, key=lambda rank: -counts[rank])
    kickers = [rank for rank in ranks if rank != first]
    if counts[first] == 4:
        return _strength(Rank.FOUR_OF_A_KIND, first, kickers[0])
    if counts[first] == 3 and counts[second] >= 2:
        return _strength(Rank.FULL_HOUSE, first, second)
    if (top := _straight_top(ranks)) is not None:
        return _strength(Rank.STRAIGHT, top)
    if counts[first] == 3:
        return _strength(Rank.THREE_OF_A_KIND, first, *kickers[:2])
    if counts[second] == 2:
        return _strength(Rank.TWO_PAIR, first, second, next(rank for rank in kickers if rank != second))
    if counts[first] == 2:
        return _strength(Rank.PAIR, first, *kickers[:3])
    return _strength(Rank.HIGH_CARD, *ranks[:5])


def _rank_suited(counts: dict[int, int]) -> int:
    ranks = list(counts)
    top = _straight_top(ranks)
    if top is None:
        return _strength(Rank.FLUSH, *ranks[:5])
    return _strength(Rank.ROYAL_FLUSH if top == _ACE else Rank.STRAIGHT_FLUSH, top)


def _straight_top(ranks: list[int]) -> int | None:
    for top, bottom in zip(ranks, ranks[4:], strict=False):
        if top - bottom == 4:
            return top
    return _FIVE if ranks[0] == _ACE and ranks[-4:] == [3, 2, 1, 0] else None


def _strength(rank: Rank, *tie_breaks: int) -> int:
    strength = _WEAKEST_FIRST.index(rank) << 20
    for place, tie_break in enumerate(tie_breaks):
        strength |= tie_break << 16 - 4 * place
    return strength


class _Table(dict[int, int]):
    """Strength by packed rank counts."""

    def __init__(self, rank: Callable[[dict[int, int]], int]) -> None:
        self._rank = rank

    def __missing__(self, packed: int) -> int:
        highest_first = {rank: count for rank in range(_ACE, -1, -1) if (count := packed >> 3 * rank & 7)}
        strength = self[packed] = self._rank(highest_first)
        return strength


_UNSUITED = _Table(_rank_unsuited)
_SUITED = _Table(_rank_suited)
