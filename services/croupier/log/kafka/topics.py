"""A room's five topics: the settings that they need, creating the missing ones and verifying the rest."""

import logging
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from kafka import KafkaAdminClient, errors
from kafka.admin import ConfigResource, OffsetSpec

from croupier.errors import SettingError, UnavailableError
from croupier.log.interface import MissingEntriesError
from croupier.log.kafka.connection import Connection
from croupier.log.records import DAY_MS, RETENTION_MS, Topic

DEFAULT_PARTITIONS = 16
MIN_MESSAGE_BYTES = 1_000_000

_UNCLEAN_ELECTION = "unclean.leader.election.enable"
_COMPRESSION = "compression.type"
_CODEC = "zstd"
_DELETE_REMOTE = "remote.log.delete.on.disable"
"""Verified but never set: it is false by default, and brokers before 3.9 do not know it."""

REQUIRED: dict[Topic, dict[str, tuple[str, str]]] = {
    Topic.COMMANDS: {
        "cleanup.policy": ("delete", "or commands would be compacted away unanswered"),
        "message.timestamp.type": ("LogAppendTime", "or a sender's clock would decide who acted in time"),
        "retention.bytes": ("-1", "or commands could be deleted unanswered"),
        _UNCLEAN_ELECTION: ("false", "or a stale replica could drop commands, and use their offsets again"),
    },
    Topic.EVENTS: {
        "cleanup.policy": ("delete", "or history would be compacted away"),
        "retention.ms": ("-1", "or history would expire"),
        "retention.bytes": ("-1", "or history would expire"),
        _UNCLEAN_ELECTION: ("false", "or a stale replica could drop history"),
        _DELETE_REMOTE: ("false", "or turning tiered storage off would delete history"),
    },
    Topic.CARDS: {
        "cleanup.policy": ("delete", "or hole cards would be compacted away"),
        "retention.ms": (str(RETENTION_MS[Topic.CARDS]), "so that hole cards are kept for 24 hours"),
        "retention.bytes": ("-1", "or hole cards could be deleted before they are read"),
        _UNCLEAN_ELECTION: ("false", "or a stale replica could drop hole cards"),
    },
    Topic.SNAPSHOTS: {
        "cleanup.policy": ("compact", "so that just the latest snapshots are kept"),
        _UNCLEAN_ELECTION: ("false", "or a stale replica could drop part of a checkpoint"),
    },
    Topic.DEAD_LETTERS: {"cleanup.policy": ("delete", "since a dead letter may have no key")},
}
"""What is verified: each setting's value, and why."""

# Managed clusters refuse small segments: Confluent Cloud any under 50 MiB.
_SEGMENT_BYTES = 50 * 2**20
_SEGMENT_MS = 4 * 3_600_000

RECOMMENDED: dict[Topic, dict[str, int | str]] = {
    # The brokers compress, so that every writer's entries are, and no dealer spends time on it.
    Topic.EVENTS: {_COMPRESSION: _CODEC},
    # Kafka deletes and compacts only closed segments.
    Topic.CARDS: {"segment.ms": _SEGMENT_MS},
    Topic.SNAPSHOTS: {"segment.ms": _SEGMENT_MS, "segment.bytes": _SEGMENT_BYTES},
}

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TopicDescription:
    name: str
    topic_id: str
    partitions: int
    replication: int


def describe(admin: KafkaAdminClient, connection: Connection) -> dict[Topic, TopicDescription | None]:
    """The topics that this user's ACLs let it see. A missing one is None."""
    topics = {name: topic for topic, name in connection.names.items()}
    found: dict[Topic, TopicDescription | None] = {}
    for each in admin.describe_topics(list(topics)):
        name, partitions, error = each["name"], each["partitions"], errors.for_code(each["error_code"])
        if error is errors.NoError:
            replication = min(len(partition["replica_nodes"]) for partition in partitions)
            found[topics[name]] = TopicDescription(name, str(each["topic_id"]), len(partitions), replication)
        elif error is errors.UnknownTopicOrPartitionError:
            found[topics[name]] = None
        elif error is not errors.TopicAuthorizationFailedError:
            raise UnavailableError(f"cannot describe {name}: {error.__name__}")
    if not found:
        user = connection.location.security.user or "this client"
        raise SettingError(f"the ACLs let {user} see none of the topics {connection.location}")
    return {topic: found[topic] for topic in Topic if topic in found}


def existing(admin: KafkaAdminClient, connection: Connection) -> dict[Topic, TopicDescription]:
    """As `describe`, but none may be missing, and all must have one partition count."""
    found = describe(admin, connection)
    if None in found.values():
        time.sleep(0.5)  # A new topic's metadata takes a moment to reach every broker.
        found = describe(admin, connection)
    if missing := [connection.names[topic] for topic, each in found.items() if each is None]:
        raise SettingError(
            f"Kafka at {connection.location.kafka} lacks {', '.join(missing)}: run `croupier topics`"
        )
    topics = {topic: each for topic, each in found.items() if each}
    if len({each.partitions for each in topics.values()}) > 1:
        counts = ", ".join(f"{each.name} has {each.partitions}" for each in topics.values())
        raise SettingError(f"a room's topics must share one partition count, but {counts}")
    return topics


def verify(admin: KafkaAdminClient, topics: Mapping[Topic, TopicDescription]) -> set[Topic]:
    """Refuse settings that would lose history, naming them all at once. Returns the tiered topics."""
    resources = [ConfigResource("TOPIC", each.name) for each in topics.values()]
    described = admin.describe_configs(resources, config_filter="all")["topic"]
    faults: list[str] = []
    tiered = set()
    for topic, each in topics.items():
        if settings := {name: setting["value"] for name, setting in described[each.name].items()}:
            faults += (
                f"{each.name} has {fault}" for fault in _wrong_settings(topic, settings, each.replication)
            )
            if settings.get("remote.storage.enable") == "true":
                tiered.add(topic)
        else:
            _logger.warning("%s is not verified, since this user may not describe its configs", each.name)
    if faults:
        raise SettingError("; ".join(faults))
    return tiered


def find_lost_history(admin: KafkaAdminClient, connection: Connection) -> Iterator[str]:
    """Each partition of the events whose oldest entries have been deleted."""
    if events := describe(admin, connection).get(Topic.EVENTS):
        addresses = [connection.address(Topic.EVENTS, number) for number in range(events.partitions)]
        starts = admin.list_partition_offsets(dict.fromkeys(addresses, OffsetSpec.EARLIEST))
        for address in addresses:
            if start := starts[address].offset:
                yield str(MissingEntriesError(address.partition, 0, start))


def create_missing(connection: Connection, partitions: int | None, replication: int | None) -> set[Topic]:
    """What is not given follows the topics that exist, and failing that the defaults. Returns those made."""
    with connection.failures(), connection.admin() as admin:
        found = describe(admin, connection)
        for each in filter(None, found.values()):
            if partitions not in (None, each.partitions):
                raise SettingError(
                    f"{each.name} has {each.partitions} partitions, not {partitions}:"
                    " a room's topics share one partition count, which can never change"
                )
            partitions, replication = each.partitions, replication or each.replication
        missing = {topic for topic, each in found.items() if each is None}
        if missing:
            replication = replication or min(3, len(admin.describe_cluster()["brokers"]))
            wanted = {
                connection.names[topic]: {
                    "num_partitions": partitions or DEFAULT_PARTITIONS,
                    "replication_factor": replication,
                    "configs": _settings(topic, replication),
                }
                for topic in missing
            }
            _leave_out_what_is_fixed(admin, wanted)
            for result in admin.create_topics(wanted, raise_errors=False)["topics"]:
                if errors.for_code(result["error_code"]) not in (
                    errors.NoError,
                    errors.TopicAlreadyExistsError,
                ):
                    raise SettingError(f"cannot create {result['name']}: {result['error_message']}")
            admin.wait_for_topics(wanted)
        return missing


def _leave_out_what_is_fixed(admin: KafkaAdminClient, wanted: Mapping[str, Any]) -> None:
    """Managed clusters fix some settings, and refuse a topic that names one of them at all.

    Unclean elections are verified either way. Where the setting may be named, it also outlasts a change of
    the brokers' default. `compress_events` tries again to set a codec that was left out here.
    """
    for setting in (_UNCLEAN_ELECTION, _COMPRESSION):
        for trial in admin.create_topics(wanted, validate_only=True, raise_errors=False)["topics"]:
            if errors.for_code(trial["error_code"]) in (
                errors.PolicyViolationError,
                errors.InvalidConfigurationError,
            ):
                wanted[trial["name"]]["configs"].pop(setting, None)


def compress_events(connection: Connection) -> str | None:
    """Have the brokers compress new entries, unless the topic has a codec. Says what came of any attempt."""
    name = connection.names[Topic.EVENTS]
    with connection.failures(), connection.admin() as admin:
        settings = admin.describe_configs([ConfigResource("TOPIC", name)], config_filter="all")["topic"][name]
        if settings.get(_COMPRESSION, {}).get("value") != "producer":
            return None
        change = ConfigResource("TOPIC", name, {_COMPRESSION: _CODEC})
        result = admin.alter_configs([change], raise_on_unknown=False, incremental=True)["topic"][name]
    if result == "OK":
        return f"compressed with {_CODEC} from now on"
    return f"not compressed, since Kafka refuses {_COMPRESSION}={_CODEC}: {result}"


def _settings(topic: Topic, replication: int) -> dict[str, str]:
    settings = {
        "message.timestamp.type": "LogAppendTime",
        _UNCLEAN_ELECTION: "false",
        "min.insync.replicas": min(2, replication),
        "max.message.bytes": 1_048_588,
        "retention.ms": RETENTION_MS.get(topic, -1),
        "retention.bytes": -1,
        **RECOMMENDED.get(topic, {}),
        **{name: value for name, (value, _) in REQUIRED[topic].items() if name != _DELETE_REMOTE},
    }
    return {name: str(value) for name, value in settings.items()}


def _wrong_settings(topic: Topic, settings: Mapping[str, str], replication: int) -> Iterator[str]:
    for name, (value, why) in REQUIRED[topic].items():
        if settings.get(name, value) != value:
            yield f"{name}={settings[name]} and needs {value}, {why}"
    for name, (number, why) in least_settings(topic, replication).items():
        if 0 <= int(settings.get(name, number)) < number:
            yield f"{name}={settings[name]} and needs at least {number}, {why}"


def least_settings(topic: Topic, replication: int) -> dict[str, tuple[int, str]]:
    """The settings that have a least value: each value, and why."""
    least = {
        "min.insync.replicas": (min(2, replication), "or one broker's loss could undo a commit"),
        "max.message.bytes": (MIN_MESSAGE_BYTES, "or a large record would be refused"),
    }
    if topic is Topic.COMMANDS:
        least["retention.ms"] = (DAY_MS, "or commands could expire unanswered")
    return least
