"""The topics of a room, and the records that are written to and read from them."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

MAX_RECORD_BYTES = 900_000
"""No value that Croupier writes is larger, which keeps records under Kafka's 1 MB default."""

Headers = Sequence[tuple[str, bytes]]


class Topic(StrEnum):
    COMMANDS = "commands"
    EVENTS = "events"
    CARDS = "cards"
    SNAPSHOTS = "snapshots"
    DEAD_LETTERS = "dead-letters"


class Write(NamedTuple):
    """A record on its way to the log."""

    topic: Topic
    partition: int
    key: bytes | None
    value: bytes
    headers: Headers = ()
    seq: int | None = None
    """An entry's place in its stream. A log that can keep (key, seq) unique does."""


class Record(NamedTuple):
    """A committed record. Offsets rise within a partition, with gaps."""

    partition: int
    offset: int
    key: bytes | None
    value: bytes
    """Empty for a record that has no value."""
    appended_ms: int
    headers: Headers = ()

    def header(self, name: str) -> bytes | None:
        for key, value in self.headers:
            if key == name:
                return value
        return None
