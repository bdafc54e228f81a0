"""The staff's commands to a tournament that is open: starting, cancelling, changing and correcting it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, create_model, model_validator

from croupier.decider import fields as f
from croupier.decider.commands import (
    OPERATOR_EXAMPLE,
    Closure,
    Example,
    Model,
    OperatorsAct,
    Sender,
)
from croupier.tournament import settings as s
from croupier.tournament.commands.base import EntrantCommand, TournamentCommand
from croupier.tournament.commands.opening import OpenTournament


class StartTournament(
    TournamentCommand, sender=Sender.STAFF, moves_money=False, closed_by=Closure.MAINTENANCE | Closure.HOLD
):
    """Draw the seats and start now, even if a later time was set.

    Any start brings `tournament_started`, `level_started`, and a `player_assigned` for each player.
    """

    example = Example(id="c22", tournament="m1")

    by: f.Id | None = None
    """Which operator starts it, if one does."""


class CancelTournament(
    TournamentCommand, sender=Sender.OPERATOR, lapses=True, moves_money=True, closed_by=Closure.NONE
):
    """Void the hands in play, and give the money back by the rules of cancellation.

    This brings the refunds, and then `tournament_cancelled`.
    """

    example = Example(id="c23", tournament="m1", **OPERATOR_EXAMPLE)

    by: f.Id | None = None
    """Which operator acts."""
    reason: f.Text | None = None
    """Why. It stays in the log for ever, so it should name no person."""


SETTINGS = tuple(n for n in OpenTournament.model_fields if n not in (*TournamentCommand.model_fields, "by"))
ALWAYS_CHANGEABLE = ("name", "labels")
CHANGEABLE_AFTER_ENTRIES = ("starts_at", "guarantee", "late_registration_levels", "max_entrants")


def _as_in_opening(name: str) -> Any:
    """A field of `open_tournament`, with the same bounds, that is null if it is left out."""
    field = OpenTournament.model_fields[name]
    kind: Any = Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation
    when = "At any time" if name in ALWAYS_CHANGEABLE else "Until anyone has entered"
    return kind | None, Field(None, description=f"As in `open_tournament`. {when}.")


_OtherSettings: Any = create_model(
    "_OtherSettings",
    __base__=Model,
    **{name: _as_in_opening(name) for name in SETTINGS if name not in CHANGEABLE_AFTER_ENTRIES},
)
_SettingName: Any = Annotated[Literal[SETTINGS], f.WORD]


class ChangeTournament(
    TournamentCommand, OperatorsAct, _OtherSettings, moves_money=True, closed_by=Closure.HOLD
):
    """Change settings. Those left out stay as they are.

    Before anyone has entered, any setting can be changed. The rules of `open_tournament` check the result.

    This brings `tournament_changed`. A final counts as entered once a flight has joined it. The name and the
    labels can change until play stops.

    A list or an object, such as `rebuy`, is replaced whole. A setting that followed from another setting
    follows it again. For example, new `chips` bring new ready-made levels, and a rebuy that cost the buy-in
    costs the new buy-in. The add-on moves forward if it would otherwise never be on sale. A flight keeps its
    final, the settings that it shares with its final, and whether it is free.

    Open tables take a new name and new labels. The tournament's results move to the new labels' leaderboards.
    In the ledger, its money moves to the new labels on the day of the change, so a day that has closed stays
    as it was.
    """

    example = Example(id="c27", tournament="m1", guarantee=500_000, **OPERATOR_EXAMPLE)

    guarantee: f.ChipsOrZero | None = None
    """The least prize pool. Until entries close, and after the start it can only rise."""
    starts_at: f.Time | None = None
    """When it starts by itself. Until the start."""
    late_registration_levels: s.CountOrZero | None = None
    """Until entries close. A level that has passed closes them at once, and so needs `close_entries`."""
    max_entrants: s.Entrants | None = None
    """Until entries close, and no fewer than have entered."""
    close_entries: bool = False
    """Must be true if this closes entries, which fixes the prizes, pays those due, and cannot be undone."""
    clear: Annotated[tuple[_SettingName, ...], Field(max_length=100)] = ()
    """The settings that are to be as if `open_tournament` had left them out, such as `rebuy`."""

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name in SETTINGS if (value := getattr(self, name)) is not None}

    @property
    def named(self) -> list[str]:
        """The settings that are given or cleared. `starts_at` is first, since it is the first to be fixed."""
        return sorted([*self.given, *self.clear], key=lambda name: name != "starts_at")

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.named:
            raise ValueError("give a setting to change, or name one in clear")
        if both := self.given.keys() & self.clear:
            raise ValueError(f"{min(both)} is both given and cleared")
        return self


class SetClock(TournamentCommand, OperatorsAct, moves_money=True, closed_by=Closure.HOLD):
    """Go forwards or back to a level, ending any break. Its stakes apply from each table's next hand.

    This brings `level_started` and `clock_set`. If the level in play goes by hands, that level cannot begin
    again.
    """

    example = Example(id="c28", tournament="m1", level=4, seconds_left=300, **OPERATOR_EXAMPLE)

    level: s.Count
    """The level's number, from 1."""
    seconds_left: f.Seconds | None = None
    """What is to remain of it. Left out, all of it. Not for a level that goes by hands."""
    close_entries: bool = False
    """Must be true if this closes entries, which fixes the prizes, pays those due, and cannot be undone."""


class AdjustChips(EntrantCommand, OperatorsAct, moves_money=True, closed_by=Closure.HOLD):
    """Add chips to a player's stack, or take some, between hands. No money moves.

    This brings `adjustment_ordered` and `chips_adjusted`, and at the table `chips_added` or `chips_taken`. It
    is refused while a deal is open, and if it would leave the player no chips.

    Added chips count at once and join the stack between hands, as a rebuy's do. So a player who loses the
    rest stays in. Chips are taken after the hand in play. A player who has lost too many in that hand keeps
    one chip, and none is taken from a player who has bust. `chips_adjusted` says how many were taken.
    """

    example = Example(id="c30", tournament="m1", player="ana", chips=-500, **OPERATOR_EXAMPLE)

    chips: Annotated[int, Field(ge=-f.MAX_CHIPS, le=f.MAX_CHIPS), f.WHOLE]
    """How many to add or, if negative, to take. The player always keeps at least one."""

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if not self.chips:
            raise ValueError("chips must not be 0")
        return self


class Disqualify(EntrantCommand, OperatorsAct, moves_money=True, closed_by=Closure.HOLD):
    """Kill a player's hand, take their chips out of play, and place them last with no prize.

    This brings `player_disqualified` and `player_eliminated`, a `place_revised` for each entry that moves,
    and at the table `hand_killed`.

    It is refused before the start, when `remove_player` refunds the player instead. It is also refused if
    nobody would be left to win, and as `prize_paid` if the player has been paid a prize.
    """

    example = Example(id="c31", tournament="m1", player="ana", **OPERATOR_EXAMPLE)
