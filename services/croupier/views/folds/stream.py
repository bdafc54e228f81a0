"""One stream's fold: its place in the chain, and its table or tournament if it ever opened."""

from dataclasses import dataclass, field

from croupier.contract.entries import Entry
from croupier.decider.commands import ROOM
from croupier.decider.events import Event
from croupier.decider.time import milliseconds
from croupier.messages.restore import RestorePoint
from croupier.proof import chain
from croupier.room.cases import Cases
from croupier.room.events import RestoreConfirmed, RoomHeld
from croupier.streams.kinds import DEALERS_OWN, begin
from croupier.table.state import Table
from croupier.tournament.state import Tournament
from croupier.views.folds.cases import fold_cases
from croupier.views.folds.changes import Changes
from croupier.views.folds.table import HAND_ONLY_EVENTS, TableView
from croupier.views.folds.tournament import TournamentView

_MAX_UNSAVED_ENTRIES = 64


@dataclass(slots=True)
class StreamView:
    seq: int = 0
    link: str | None = None
    """The hash of its last record, which the next must name."""
    table: TableView | None = None
    tournament: TournamentView | None = None
    rules: int = 1
    """The version of the rules that decided its last entry."""
    saved_seq: int = field(default=0, compare=False)
    hold: RestorePoint | None = None
    """In the room's own stream, the restore that waits to be confirmed."""
    cases: Cases | None = None
    """In the room's own stream, the decider's state of the cases."""

    @property
    def state(self) -> Table | Tournament | None:
        """The decider's own."""
        view = self.table or self.tournament
        return view.state if view else None

    def fold(self, entry: Entry, record: bytes, changes: Changes) -> bool:
        """Returns whether its row must be written. Loading folds the unsaved entries again."""
        self.seq, self.link, self.rules = entry.seq, chain.link(record), entry.rules
        at = milliseconds(entry.at)
        if entry.stream == ROOM:
            self.cases = self.cases or Cases()
            fold_cases(self.cases, entry, at, changes)
        for event in entry.events:
            if type(event) in DEALERS_OWN:
                continue
            if self.table:
                self.table.evolve(event, entry.seq, at, changes)
            elif self.tournament:
                self.tournament.evolve(event, at, changes)
            else:
                self._open(event, entry, at, changes)
        is_due = self.tournament is not None or entry.seq % _MAX_UNSAVED_ENTRIES == 0
        return is_due or not HAND_ONLY_EVENTS.issuperset(map(type, entry.events))

    def _open(self, event: Event, entry: Entry, at: int, changes: Changes) -> None:
        state = begin(event)
        if isinstance(state, Table):
            self.table = TableView(entry.stream, entry.at, state, state.game)
        elif isinstance(state, Tournament):
            self.tournament = TournamentView(entry.stream, entry.at, state)
        elif entry.stream == ROOM:
            changes.room.append((event, at))
            if isinstance(event, RoomHeld | RestoreConfirmed):
                self.hold = event.point if isinstance(event, RoomHeld) else None
