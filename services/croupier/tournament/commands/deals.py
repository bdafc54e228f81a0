"""The commands that propose a deal and answer it."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from croupier.decider import fields as f
from croupier.decider.commands import (
    Closure,
    Example,
    Sender,
)
from croupier.tournament import settings as s
from croupier.tournament.commands.base import EntrantCommand, TournamentCommand
from croupier.tournament.terms import DealMethod


class ProposeDeal(TournamentCommand, sender=Sender.BACKEND, moves_money=False, closed_by=Closure.HOLD):
    """Stop the final table after this hand, and offer its players a share of the prizes that are left.

    This brings `deal_proposed`, and after the hand `deal_offered` with each player's share. If the deal no
    longer fits the prizes by then, it fails as `prizes_changed`.
    """

    example = Example(id="c24", tournament="m1", method="icm")

    method: Annotated[DealMethod, f.WORD] = DealMethod.ICM
    """How the prizes are shared: by the Independent Chip Model, by chips, or as `prizes` says."""
    seconds: f.ActionSeconds = 120.0
    """How long the players have to accept."""
    prizes: (
        Annotated[dict[f.Id, f.ChipsOrZero], Field(max_length=f.MAX_SEATS), AfterValidator(f.in_key_order)]
        | None
    ) = None
    """With `agreed`, each player's share. With `left_to_play_for` they must add up to the prizes left.

    No share may be under the lowest prize left. No share plus `left_to_play_for` may be over first prize.
    """
    left_to_play_for: f.ChipsOrZero = 0
    """What is kept out of first prize for the winner. If it is not 0, play goes on after the deal.

    `deal_made` then fixes the shares, and each player is paid on going out.
    """

    @model_validator(mode="after")
    def _agreed_has_prizes(self) -> Self:
        if (self.method is DealMethod.AGREED) != (self.prizes is not None):
            raise ValueError("give prizes with the method agreed, and with no other")
        return self


class AcceptDeal(EntrantCommand, sender=Sender.PLAYER, moves_money=True, closed_by=Closure.HOLD):
    """Agree to the deal on offer. It is made when every player left has."""

    example = Example(id="c25", tournament="m1", player="ana")

    deal: s.Count | None = None
    """If given it must be that of the latest `deal_offered`, so a late click never accepts a later deal."""


class DeclineDeal(EntrantCommand, sender=Sender.PLAYER, moves_money=False, closed_by=Closure.HOLD):
    """Turn the deal down, so that play goes on."""

    example = Example(id="c26", tournament="m1", player="ana")

    deal: s.Count | None = None
    """If given it must be that of the latest `deal_offered`, so a late click never declines a later deal."""
