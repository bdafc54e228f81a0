"""What an audit is asked to cover, and with what. Plain data, so it can be handed to another process."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from croupier.decider.commands import TOURNAMENT_TABLE_MARK
from croupier.decider.time import SECOND_MS, Timestamp, timestamp
from croupier.errors import SettingError
from croupier.proof.keys import Keys


@dataclass(frozen=True)
class Scope:
    keys: Keys = field(default_factory=Keys)
    streams: frozenset[str] = frozenset()
    """All, if there are none. A tournament brings its tables."""
    since: Timestamp | None = None
    until: Timestamp | None = None
    earlier: Mapping[str, tuple[int, str | None]] = field(default_factory=dict)
    """Each stream's `seq` and head in an earlier report."""

    def between(self, since: datetime | None, until: datetime | None) -> "Scope":
        return replace(self, since=_spelt(since), until=_spelt(until))

    def has_stream(self, stream: str) -> bool:
        chosen = self.streams
        return not chosen or stream in chosen or stream.partition(TOURNAMENT_TABLE_MARK)[0] in chosen

    def has_time(self, at: Timestamp) -> bool:
        return (self.since is None or self.since <= at) and (self.until is None or at < self.until)


def _spelt(time: datetime | None) -> Timestamp | None:
    try:
        return timestamp(round(time.timestamp() * SECOND_MS)) if time else None
    except OverflowError:
        raise SettingError(f"{time} lies outside the calendar") from None
