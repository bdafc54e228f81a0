"""Where entries are read from: a room's log, or an archive of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from croupier.archive.reader import Archive
from croupier.log.location import Location
from croupier.log.records import Record, Topic


class ReadableLog(Protocol):
    """The part of `Log` that an archive has too."""

    @property
    def partitions(self) -> int: ...

    @property
    def identity(self) -> str: ...

    def partition_of(self, stream: str) -> int: ...

    def ends(self, topic: Topic) -> dict[int, int]: ...

    def read(self, topic: Topic, starts: Mapping[int, int]) -> Iterator[Record]: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class Source:
    """The archive if one is named, and else the log. Plain data, so it can be handed to another process."""

    location: Location
    archive: Path | None = None

    def __str__(self) -> str:
        return str(self.archive or self.location)

    def open(self) -> ReadableLog:
        return Archive(self.archive) if self.archive else self.location.open(read_only=True)
