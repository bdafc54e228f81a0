"""A dealer's partitions on Kafka: membership of the dealers' group, and commits fenced by its generation.

The broker checks that a commit comes from a member in the current generation, but not that the member
owns the partition, nor anything at all for generation -1. So these rules keep a stream from forking:

- A poll ends with the member joined, and commits are made under the generation taken at that moment.
- A partition is kept only if it was ours in every generation since we gained it, under one member id.
- A gained partition is announced only once its last owner's transaction has ended.
- Any error ends the lease, and so does a commit whose answer is lost: it is never sent again.

Dealers of different versions never share the group, since the earlier could not take a partition back from
the later, nor read its messages. Each version joins with a protocol of its own name, and the coordinator
admits only the members' protocol. So the newer dealers wait as spares until the last earlier one has left.

A producer for each partition would fence more simply, but it tripled a trial dealer's p99 at 16 partitions. A
commit is never sent twice because kafka-python gives all of a producer's transactions one epoch: a first copy
that came late would commit half of the next transaction.
"""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from kafka import ConsumerGroupMetadata, TopicPartition
from kafka.coordinator.assignors.cooperative_sticky import CooperativeStickyAssignor
from kafka.errors import InconsistentGroupProtocolError, KafkaTimeoutError, OffsetOutOfRangeError
from kafka.structs import MemberState

from croupier.errors import SettingError, UnavailableError
from croupier.log.interface import LeaseLostError, Poll
from croupier.log.kafka import internals, risks
from croupier.log.kafka.connection import TIMEOUT_SECONDS, Connection, close
from croupier.log.kafka.group import describe_gap
from croupier.log.kafka.reading import TopicReader
from croupier.log.kafka.writing import Transactor
from croupier.log.records import MAX_POLL_COMMANDS, Record, Topic, Write

DEALERS_VERSION = 3
"""Raise it with the version of the rules, and whenever dealers write what earlier ones cannot take over."""

SESSION_SECONDS = 6
"""Limit: a dead dealer's tables wait for its session of {} seconds to run out. If another dealer joins or
leaves in that time, every table waits.
"""

HEARTBEAT_SECONDS = 0.3
"""Also how soon a dealer learns of a rebalance."""

_logger = logging.getLogger(__name__)


class _Assignor(CooperativeStickyAssignor):  # type: ignore[misc]
    """Reports every generation's assignment. A rebalance listener hears only of changes, and not of all."""

    name = f"croupier-{DEALERS_VERSION}"

    def __init__(self, report: Callable[[int, list[TopicPartition]], None]) -> None:
        super().__init__()
        self._report = report

    def on_assignment(self, assignment: Any, generation: int) -> None:
        super().on_assignment(assignment, generation)
        self._report(generation, assignment.partitions())


class KafkaLease:
    def __init__(self, connection: Connection, reader: TopicReader, partitions: int, identity: str) -> None:
        self._connection = connection
        self._identity = identity
        self._reader = reader
        self._commands = [connection.address(Topic.COMMANDS, number) for number in range(partitions)]
        self._assignments: deque[tuple[int, set[int], set[int]]] = deque()
        self._generation = 0
        self._held: set[int] = set()
        self._skipped: dict[int, tuple[int, int]] = {}
        """For each partition, the offsets after its latest command that are known to hold none."""
        self._group: ConsumerGroupMetadata | None = None
        self._last_contact = time.monotonic()
        self._clients = ExitStack()
        self._closed = False
        self._was_kept_out = False
        with self._ending_on_error():
            self._consumer = connection.consumer(
                group_id=connection.group,
                auto_offset_reset="none",
                partition_assignment_strategy=[_Assignor(self._on_assignment)],
                session_timeout_ms=SESSION_SECONDS * 1000,
                heartbeat_interval_ms=int(HEARTBEAT_SECONDS * 1000),
                fetch_max_wait_ms=50,
                max_poll_records=MAX_POLL_COMMANDS,
                metadata_max_age_ms=1000,  # how soon it learns that the topic has been made anew
            )
            self._clients.callback(close, self._consumer)
            internals.keep_finished_joins(self._consumer)
            self._transactor = Transactor(connection, partitions)
            self._clients.callback(self._transactor.close)
            self._consumer.subscribe([connection.names[Topic.COMMANDS]])
            # To join before the topic's metadata has arrived would share out no partitions.
            self._consumer.beginning_offsets(self._commands, TIMEOUT_SECONDS * 1000)

    def poll(self, timeout_seconds: float) -> Poll:
        with self._ending_on_error():
            self._check_member()
            batches: Mapping[TopicPartition, list[Record]] = {}
            if not internals.must_join(self._consumer):
                batches = self._fetch(min(timeout_seconds, HEARTBEAT_SECONDS))
            self._check_topic()
            group = self._finish_joining()
            if group is None:
                return Poll((), {}, ())
            self._group = group
            lost, gained = self._follow_assignments(group.generation_id)
            commands = [
                record
                for address, fetched in batches.items()
                if address.partition in self._held and address.partition not in gained
                for record in fetched
            ]
            return Poll(sorted(lost), {partition: self._take(partition) for partition in gained}, commands)

    def seek(self, partition: int, offset: int) -> None:
        with self._ending_on_error():
            address, start = self._commands[partition], self._reader.start(Topic.COMMANDS, partition)
            if offset < start:
                _logger.error("%s", describe_gap(address.topic, partition, offset, start))
                risks.EXPIRED_OFFSETS.inc(start - offset)
            end = self._reader.ends(Topic.COMMANDS, [partition])[partition]
            self._skipped[partition] = offset, max(offset, start)
            self._consumer.seek(address, min(max(offset, start), end))
            self._consumer.resume(address)

    def commit(self, writes: Sequence[Write], positions: Mapping[int, int]) -> dict[tuple[Topic, int], int]:
        with self._ending_on_error():
            if self._group is None or not positions or not positions.keys() <= self._held:
                raise LeaseLostError(f"this dealer does not hold the partitions {sorted(positions)}")
            offsets = {number: self._past_skipped(number, offset) for number, offset in positions.items()}
            return self._transactor.commit(writes, offsets, self._group)

    def close(self) -> None:
        self._closed = True
        self._clients.close()

    def _fetch(self, timeout_seconds: float) -> Mapping[TopicPartition, list[Record]]:
        try:
            batches: Mapping[TopicPartition, list[Record]] = self._consumer.poll(timeout_seconds * 1000)
        except OffsetOutOfRangeError as error:
            # The next lease says what was lost, when it seeks.
            raise LeaseLostError(
                f"{self._commands[0].topic} no longer holds this dealer's position"
            ) from error
        for address, fetched in batches.items():
            after = fetched[-1].offset + 1
            self._skipped[address.partition] = after, internals.next_offset(self._consumer, address) or after
        return batches

    def _check_topic(self) -> None:
        """Offsets begin again in a new topic, and the positions that a dealer holds would hide commands."""
        name = self._commands[0].topic
        if internals.topic_id(self._consumer, name) not in (None, self._identity):
            raise LeaseLostError(f"{name} has been made anew")

    def _past_skipped(self, partition: int, offset: int) -> int:
        """Commit past the markers that follow the last command, or their expiry would pass for a loss."""
        first, after = self._skipped.get(partition, (offset, offset))
        return after if offset == first else offset

    def _on_assignment(self, generation: int, addresses: list[TopicPartition]) -> None:
        """Runs on the consumer's own thread, so it must not block."""
        reset = set()
        for address in addresses:
            if internals.lacks_position(self._consumer, address):
                # Given a position, the consumer will not look up the group's own before `_take` does.
                self._consumer.pause(address)
                self._consumer.seek(address, 0)
                reset.add(address.partition)
        self._assignments.append((generation, {address.partition for address in addresses}, reset))

    def _finish_joining(self) -> ConsumerGroupMetadata | None:
        """Nothing may be written in mid-rejoin, so a holder of partitions waits here for its end."""
        while internals.must_join(self._consumer):
            try:
                internals.join(self._consumer, 1)
            except InconsistentGroupProtocolError:
                if self._group is not None:
                    raise
                self._wait_for_other_version()
                return None
            group = self._check_member()
            if not self._held and group.state is not MemberState.STABLE:
                return None
        group = self._check_member()
        if group.state is not MemberState.STABLE or group.generation_id <= 0:
            raise LeaseLostError("this dealer is no longer a member of its group")
        return group

    def _wait_for_other_version(self) -> None:
        if not self._was_kept_out:
            _logger.info(
                "dealers of another release are at work: this one takes over when the last has stopped"
            )
        self._was_kept_out = True
        time.sleep(HEARTBEAT_SECONDS)

    def _check_member(self) -> ConsumerGroupMetadata:
        now = time.monotonic()
        if internals.knows_coordinator(self._consumer):
            self._last_contact = now
        elif now - self._last_contact > TIMEOUT_SECONDS:
            raise LeaseLostError(f"cannot reach Kafka at {self._connection.location.kafka}")
        group = self._consumer.group_metadata()
        if self._group is not None and group.member_id != self._group.member_id:
            raise LeaseLostError("this dealer was silent for too long, and was removed from its group")
        return group

    def _follow_assignments(self, generation: int) -> tuple[set[int], set[int]]:
        """The partitions lost and gained since the last poll."""
        before = kept = self._held
        while self._assignments:
            number, self._held, reset = self._assignments.popleft()
            # In a generation that we missed, any partition may have been another's. And one that the
            # library dropped, to rejoin under the same member id, is paused until it is taken again.
            kept = (kept & self._held) - reset if number == self._generation + 1 else set()
            self._generation = number
        if generation != self._generation:
            raise LeaseLostError("this dealer missed an assignment of partitions")
        if self._held and max(self._held) >= len(self._commands):
            raise SettingError(f"the partition count of {self._commands[0].topic} has been changed")
        return before - kept, self._held - kept

    def _take(self, partition: int) -> int:
        """Under `read_committed` the broker withholds this offset while a transaction may yet change it."""
        address = self._commands[partition]
        self._consumer.pause(address)
        self._skipped.pop(partition, None)
        try:
            return int(self._consumer.committed(address, timeout_ms=TIMEOUT_SECONDS * 1000) or 0)
        except KafkaTimeoutError as error:
            raise LeaseLostError(
                f"Kafka at {self._connection.location.kafka} withholds the position of partition {partition}:"
                " its coordinator is away, or has left an earlier dealer's transaction hanging."
                " Run `croupier doctor`"
            ) from error

    @contextmanager
    def _ending_on_error(self) -> Iterator[None]:
        if self._closed:
            raise LeaseLostError("this lease is closed")
        try:
            with self._connection.failures():
                yield
        except BaseException as error:
            self.close()
            if isinstance(error, UnavailableError) and not isinstance(error, LeaseLostError):
                raise LeaseLostError(str(error)) from error
            raise
