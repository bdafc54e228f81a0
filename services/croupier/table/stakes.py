"""How commands state a game, a rake and another room's rules, and what the engine makes of them."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from croupier.decider.commands import Model
from croupier.decider.spellings import MAX_SEATS, WHOLE, WORD, Chips, ChipsOrZero, Id, Percent, in_key_order
from croupier.engine import Game, HouseRules, Post, PostKind, Rake, Structure

Cap = Annotated[int, Field(ge=1, le=10_000), WHOLE]
_Shares = Annotated[dict[Id, Chips], Field(max_length=MAX_SEATS), AfterValidator(in_key_order)]


class Stakes(Model):
    """Blinds and antes."""

    small_blind: ChipsOrZero
    """The small blind."""
    big_blind: Chips
    """The big blind. In fixed-limit it is the small bet, and the big bet is twice that."""
    ante: ChipsOrZero = 0
    """What every player posts before the blinds."""
    big_blind_ante: ChipsOrZero = 0
    """What the big blind posts for the whole table."""

    @model_validator(mode="after")
    def _blinds_in_order(self) -> Self:
        if self.small_blind > self.big_blind:
            raise ValueError("small_blind must not be more than big_blind")
        return self


class GameSetting(Stakes):
    """The structure and the stakes."""

    structure: Annotated[Structure, WORD]
    """How much may be bet."""
    hi_lo: bool = False
    """Whether an eight-or-better low takes half of each pot."""
    cap: Cap = 4
    """Fixed-limit only: the most bets in a round."""
    cap_heads_up: bool = True
    """Fixed-limit only: false lifts the cap when two players are left in the hand."""

    def game(self) -> Game:
        return Game(**dict(self))


class RakeSetting(Model):
    """The house's share of each hand that sees a flop."""

    percent: Percent
    """Of the pots, rounded half to even."""
    cap: ChipsOrZero | None = None
    """The most for one hand."""

    def rake(self) -> Rake:
        return Rake(**dict(self))


class PostSetting(Model):
    """A forced bet, as another room took it."""

    player: Id
    """Who posts."""
    kind: Annotated[PostKind, WORD]
    """What it is."""
    amount: Chips
    """Its full size."""

    def post(self) -> Post:
        return Post(**dict(self))


class HouseSetting(Model):
    """How another room settled a hand."""

    rake_by_pot: Annotated[tuple[ChipsOrZero, ...], Field(max_length=MAX_SEATS)] = ()
    """The rake as recorded, main pot first."""
    shares_by_pot: Annotated[tuple[_Shares, ...], Field(max_length=MAX_SEATS)] = ()
    """How each pot was split, main pot first. A split must pay the whole pot to that pot's winners."""
    folded_unasked: Annotated[tuple[Id, ...], Field(max_length=MAX_SEATS)] = ()
    """Players whom the room folded before the flop with no turn due, as when absent and all-in on a blind."""
    muck_order: Annotated[tuple[Id, ...], Field(max_length=MAX_SEATS)] = ()
    """The order in which hands were given up. The last takes a pot that nobody shows for."""

    def house(self) -> HouseRules:
        return HouseRules(**dict(self))
