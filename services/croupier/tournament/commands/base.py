"""What every command to a tournament has."""

from croupier.decider import fields as f
from croupier.decider.commands import (
    Command,
    StreamKind,
)


class TournamentCommand(Command, streams=StreamKind.TOURNAMENT, single_use=None):
    tournament: f.Id
    """The tournament's id, which is also the record's key."""


class EntrantCommand(TournamentCommand):
    player: f.Id
    """The player's opaque id. Never a name: the log is for ever."""
