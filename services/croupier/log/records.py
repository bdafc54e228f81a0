"""The topics of a room, the records that are written to and read from them, and each key's partition."""

import re
import time
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct

MAX_RECORD_BYTES = 900_000
"""Limit: an entry, or any other value that Croupier writes, has at most {} bytes, which is under Kafka's
default of 1 MB. Larger work, such as seating a huge field, goes on over several entries.
"""

MAX_POLL_RECORDS = 1_000
"""No follower's poll brings more from one partition."""
MAX_POLL_COMMANDS = 2_000
"""The same for a dealer's poll. It is larger, since each commit to Kafka has a fixed cost."""

Headers = Sequence[tuple[str, bytes]]
TRACEPARENT = "traceparent"
POSITION = "croupier-position"

# https://www.w3.org/TR/trace-context/#traceparent-header. Only a version after 00 may have more fields.
_VALID_TRACEPARENT = re.compile(
    rb"(?!ff|00.{54})[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}(-[!-~]{0,200})?"
)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Topic(StrEnum):
    COMMANDS = "commands"
    """What backends send, and the dealers' timers. Commands can hold supplied cards."""
    EVENTS = "events"
    """The entries, from which everything else is made."""
    CARDS = "cards"
    """Players' hole cards. Kafka deletes only whole segments, so a card can stay 4 hours past its time."""
    SNAPSHOTS = "snapshots"
    """The dealers' sealed checkpoints, which are only a cache."""
    DEAD_LETTERS = "dead-letters"
    """The records of the commands topic that are not commands."""


DAY_MS = 86_400_000
RETENTION_MS = {Topic.COMMANDS: 7 * DAY_MS, Topic.CARDS: DAY_MS, Topic.DEAD_LETTERS: 7 * DAY_MS}
"""How long records are kept. Events are kept for ever, and a snapshot until its key is written again."""


class Write(Struct, frozen=True):
    """A record on its way to the log."""

    topic: Topic
    partition: int
    key: bytes | None
    value: bytes
    headers: Headers = ()
    seq: int | None = None
    """An entry's place in its stream. A log that can keep (key, seq) unique does."""


class Record(Struct, frozen=True):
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


class UnreadRecords(Record, frozen=True):
    """Stands for commands that the log holds and will not unpack. Its value says which, and why."""


@lru_cache(maxsize=16_384)
def partition_of(key: bytes, partitions: int) -> int:
    """The partition that Java's Kafka client would choose for this key."""
    if partitions == 1:
        return 0
    # Importing Kafka's client is slow, and a log of one partition never needs it.
    from kafka.partitioner import murmur2

    return int(murmur2(key) & 0x7FFFFFFF) % partitions


def position_in(entry: Record) -> tuple[str, list[int]]:
    """The identity of the commands topic that an entry answers, and the offset of the next command there.

    For a command that was passed on, the partition and the offset that it came from follow.
    """
    identity, *numbers = (entry.header(POSITION) or b"").decode().split(" ")
    return identity, [int(number) for number in numbers]


def trace_headers(traceparent: bytes | None) -> Headers:
    """The header goes from a command to its entry. An invalid value is ignored, as the standard asks."""
    return [(TRACEPARENT, traceparent)] if traceparent and _VALID_TRACEPARENT.fullmatch(traceparent) else []
