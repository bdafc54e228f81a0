"""The commands that enter a player, withdraw one, or buy more chips."""

from typing import Literal

from croupier.decider import fields as f
from croupier.decider.commands import (
    Closure,
    Example,
    Sender,
)
from croupier.tournament.commands.base import EntrantCommand


class Register(EntrantCommand, sender=Sender.BACKEND, moves_money=True, closed_by=Closure.ALL):
    """Enter, for the buy-in, the fee and the bounty. From a busted player it is a re-entry.

    This brings `player_registered` and one debit. With a `ticket`, `ticket_redeemed` replaces the debit.
    """

    example = Example(id="c18", tournament="m1", player="ana")

    labels: f.Labels = ()
    """A few short strings, such as the brand through which the player came."""
    ticket: f.Id | None = None
    """The opaque id of a ticket that pays for the whole entry, so that there is no debit.

    Only staff see the id. A refund that covers the ticket brings `ticket_returned`, and a credit only for the
    rest. A smaller refund, or a refund in the money, is cash.
    """


class Unregister(EntrantCommand, sender=Sender.PLAYER, moves_money=True, closed_by=Closure.HOLD):
    """Withdraw before the start, with everything refunded.

    This brings `player_unregistered`, and a credit or `ticket_returned`.
    """

    example = Example(id="c19", tournament="m1", player="ana")


class BuyRebuy(
    EntrantCommand, sender=Sender.BACKEND, moves_money=True, closed_by=Closure.EXCLUSION | Closure.HOLD
):
    """Buy more chips when short, or to come back after a bust. They join the stack between hands.

    This brings `chips_bought`, and a debit at once.
    """

    example = Example(id="c20", tournament="m1", player="ana")

    type: Literal["rebuy"] = "rebuy"


class BuyAddOn(
    EntrantCommand, sender=Sender.BACKEND, moves_money=True, closed_by=Closure.EXCLUSION | Closure.HOLD
):
    """Buy the add-on. Its chips join the stack between hands.

    This brings `chips_bought`, and a debit at once.
    """

    example = Example(id="c21", tournament="m1", player="ana")

    type: Literal["add_on"] = "add_on"
