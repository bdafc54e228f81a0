"""The words of the game, and the stakes at which a hand is played."""

from enum import StrEnum

from croupier.decider.events import frozen

RULES_VERSION = 1
"""Recorded with each hand. It rises when the same cards and actions could give other events."""


class Structure(StrEnum):
    """How much may be bet."""

    NO_LIMIT = "no_limit"
    POT_LIMIT = "pot_limit"
    FIXED_LIMIT = "fixed_limit"


class Action(StrEnum):
    """What a player may do at their turn."""

    FOLD = "fold"
    CHECK = "check"
    CALL = "call"
    BET = "bet"
    RAISE = "raise"
    ALL_IN = "all_in"


class Street(StrEnum):
    """A round of community cards."""

    FLOP = "flop"
    TURN = "turn"
    RIVER = "river"


@frozen
class Game:
    """The structure and the stakes."""

    structure: Structure
    """How much may be bet."""
    small_blind: int
    """The small blind."""
    big_blind: int
    """The big blind, which is also the least bet, and the small bet in fixed-limit."""
    ante: int = 0
    """What every player posts before the blinds."""
    big_blind_ante: int = 0
    """What the big blind posts for the whole table, after the blind."""
    hi_lo: bool = False
    """Whether an eight-or-better low takes half of each pot."""
    cap: int = 4
    """Fixed-limit only: the most bets in a round."""
    cap_heads_up: bool = True
    """Fixed-limit only: whether the cap holds when two players are left in the hand."""


@frozen
class Rake:
    """The house's share of a hand that sees a flop."""

    percent: float
    """Of the pots, rounded half to even."""
    cap: int | None = None
    """The most for one hand, if there is a limit."""
