"""What every log offers. One contract suite tests the Kafka, SQLite and memory logs against it.

Readers see committed records only. Whatever cannot reach the log raises `UnavailableError`.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from croupier.errors import CroupierError, UnavailableError
from croupier.log.records import Record, Topic, Write


class LeaseLostError(UnavailableError):
    """The lease is void, and its last commit may or may not have happened.

    Its holder closes it, forgets all state and takes a new one.
    """


class MissingEntriesError(CroupierError):
    """A read came to offsets of the events that the log no longer holds. The log goes on at `end`."""

    def __init__(self, partition: int, start: int, end: int) -> None:
        super().__init__(
            f"partition {partition} of the events topic has lost offsets {start} to {end - 1}:"
            " they were deleted, or their remote segment is damaged."
            " Put the segment back, or restore the room from an archive"
        )
        self.partition, self.end = partition, end


class Poll(NamedTuple):
    """What one poll of a lease brought, in the order to handle it."""

    lost: Sequence[int]
    """Partitions whose state must be forgotten. One may be gained again in the same poll."""
    gained: Mapping[int, int]
    """New partitions, each with the committed offset of its next command (0 if it has none).

    The last owner can commit no more, and reads now see all that it did commit. A new partition
    delivers no commands until `seek` is called.
    """
    commands: Sequence[Record]


class Lease(Protocol):
    """One dealer's exclusive right to answer the commands of some partitions."""

    def poll(self, timeout_seconds: float) -> Poll:
        """Wait for commands or a change of partitions. A batch has a bounded size."""

    def seek(self, partition: int, offset: int) -> None:
        """Deliver a gained partition's commands from this offset, or from the first one still kept."""

    def commit(self, writes: Sequence[Write], positions: Mapping[int, int]) -> dict[tuple[Topic, int], int]:
        """Write everything and commit each partition's next offset, all or nothing, and durably.

        `positions` names every partition on whose behalf something is written, so it is never empty.
        The commit fails with `LeaseLostError` unless all of them have been held since the last poll.
        Several commits may follow one poll.
        Returns the offset after the last record written, for each topic and partition written to.
        """

    def close(self) -> None:
        """Hand the partitions over at once. Never raises."""


class Follower(Protocol):
    """Reads a topic as it grows, in order within each partition."""

    def poll(self, timeout_seconds: float) -> Sequence[Record]: ...

    def close(self) -> None: ...


class ReadableLog(Protocol):
    """The reading side of a log, which an archive offers too."""

    @property
    def partitions(self) -> int: ...

    @property
    def identity(self) -> str:
        """Names this commands topic, so that a position from before a restore is not mistaken for ours."""

    def partition_of(self, stream: str) -> int:
        """Where a stream lives: murmur2 of its id, as Java's Kafka client has it."""

    def ends(self, topic: Topic) -> dict[int, int]:
        """For each partition, an offset above every record so far and not above any later one."""

    def read(self, topic: Topic, starts: Mapping[int, int]) -> Iterator[Record]:
        """Stream these partitions from these offsets to the ends that they had when called."""

    def close(self) -> None: ...


class Log(ReadableLog, Protocol):
    """A room's five topics, which share one partition count. Threads may share a log."""

    def append(self, writes: Sequence[Write]) -> None:
        """Write outside any lease, in order within each partition. Durable on return."""

    def follow(self, topic: Topic, starts: Mapping[int, int]) -> Follower: ...

    def lease(self) -> Lease:
        """Join the room's dealers."""
