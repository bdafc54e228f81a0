"""The `Log` over a room's topics."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from croupier.errors import SettingError, UnavailableError
from croupier.log.kafka import topics
from croupier.log.kafka.connection import Connection
from croupier.log.kafka.group import find_gaps
from croupier.log.kafka.lease import KafkaLease
from croupier.log.kafka.reading import KafkaFollower, TopicReader
from croupier.log.kafka.risks import find_risks
from croupier.log.kafka.writing import PARTITIONS_HEADER, Appender
from croupier.log.records import Record, Topic, Write, partition_of
from croupier.log.settings import LogSettings


class KafkaLog:
    def __init__(self, location: LogSettings, *, verify: bool = True) -> None:
        self._connection = Connection(location)
        with self._connection.failures(), self._connection.admin() as admin:
            self.topics = topics.existing(admin, self._connection)
            tiered = topics.verify(admin, self.topics) if verify else set()
        self.partitions = next(iter(self.topics.values())).partitions
        self.identity = self.topics[Topic.COMMANDS].topic_id if Topic.COMMANDS in self.topics else ""
        self._reader = TopicReader(self._connection)
        self._appender = Appender(self._connection)
        try:
            if verify:
                self._verify_partition_count(is_tiered=Topic.EVENTS in tiered)
        except BaseException:
            self.close()
            raise

    def partition_of(self, stream: str) -> int:
        return partition_of(stream.encode(errors="replace"), self.partitions)

    def append(self, writes: Sequence[Write]) -> None:
        self._appender.append(writes)

    def ends(self, topic: Topic) -> dict[int, int]:
        self._check_visible(topic)
        return self._reader.ends(topic, range(self.partitions))

    def read(self, topic: Topic, starts: Mapping[int, int]) -> Iterator[Record]:
        self._check_visible(topic)
        return self._reader.read(topic, dict(starts), self._reader.ends(topic, starts))

    def follow(self, topic: Topic, starts: Mapping[int, int]) -> KafkaFollower:
        self._check_visible(topic)
        return KafkaFollower(self._connection, topic, starts)

    def lease(self) -> KafkaLease:
        with self._connection.failures(), self._connection.admin() as admin:
            if commands := topics.existing(admin, self._connection).get(Topic.COMMANDS):
                self.identity = commands.topic_id  # the topic may have been made anew
        return KafkaLease(self._connection, self._reader, self.partitions, self.identity)

    def close(self) -> None:
        self._appender.close()
        self._reader.close()

    def _check_visible(self, topic: Topic) -> None:
        if topic not in self.topics:
            raise SettingError(f"the ACLs do not let this user see {self._connection.names[topic]}")

    def _verify_partition_count(self, *, is_tiered: bool) -> None:
        """Kafka does not record that partitions were added, so compare with the oldest entry's header.

        A tiered room must be able to start while its oldest entries are out of reach. There, an entry in the
        last partition is proof enough, since no dealer writes to an added partition.
        """
        oldest, last = None, self.partitions - 1
        with suppress(SettingError):  # A user that may not read entries cannot tell. Dealers can.
            if is_tiered and self._reader.ends(Topic.EVENTS, [last])[last]:
                return
            if Topic.EVENTS in self.topics:
                oldest = self._reader.first(Topic.EVENTS, range(self.partitions))
        count = oldest.header(PARTITIONS_HEADER) if oldest else None
        if count and int(count) != self.partitions:
            raise SettingError(
                f"the topics {self._connection.location} have {self.partitions} partitions, but their history"
                f" was written on {int(count)}: a new partition count would cut tables off from their past"
            )


def warnings(location: LogSettings) -> list[str]:
    """What is wrong with a room whose topics are right."""
    connection = Connection(location)
    found = [each.refusal for each in find_risks(connection)]
    # This user may not describe the group, or a new cluster has no coordinator for it yet.
    with suppress(SettingError, UnavailableError), connection.failures(), connection.admin() as admin:
        found += topics.find_lost_history(admin, connection)
        found += find_gaps(admin, connection)
    return found


def set_up(location: LogSettings, partitions: int | None = None, replication: int | None = None) -> list[str]:
    """Create the missing topics and verify them all and compress the events. Returns a line on each."""
    created = topics.create_missing(Connection(location), partitions, replication)
    log = KafkaLog(location)
    log.close()
    compression = topics.compress_events(Connection(location)) if Topic.EVENTS in log.topics else None
    return [
        f"{'created' if topic in created else 'verified'} {each.name}:"
        f" partitions {each.partitions}, replication {each.replication}"
        + (f", {compression}" if compression and topic is Topic.EVENTS else "")
        for topic, each in log.topics.items()
    ]
