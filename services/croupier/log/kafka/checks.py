"""What `croupier doctor` asks of the brokers."""

import time
from collections.abc import Collection, Iterator
from contextlib import suppress

from kafka import KafkaAdminClient
from kafka.admin import ConfigResource
from kafka.errors import KafkaError

from croupier.errors import SettingError
from croupier.log.checks import CheckResult, CheckStatus
from croupier.log.kafka import internals
from croupier.log.kafka.connection import CONNECT_SECONDS, Connection
from croupier.log.kafka.group import find_gaps
from croupier.log.kafka.lease import SESSION_SECONDS
from croupier.log.kafka.log import KafkaLog
from croupier.log.kafka.releases import broker_releases
from croupier.log.kafka.risks import SAFE_REPLICATION, find_risks
from croupier.log.kafka.topics import find_lost_history
from croupier.log.kafka.writing import TRANSACTION_SECONDS
from croupier.log.records import Topic, now_ms

AT_MOST = {
    "group.min.session.timeout.ms": (SESSION_SECONDS * 1000, CheckStatus.FAULT, "or no dealer can join"),
    "transaction.abort.timed.out.transaction.cleanup.interval.ms": (
        1000,
        CheckStatus.WARNING,
        "or play resumes later after a dealer dies",
    ),
    "group.initial.rebalance.delay.ms": (0, CheckStatus.WARNING, "or a room's first dealer starts later"),
}
AT_LEAST = {
    "group.max.session.timeout.ms": (SESSION_SECONDS * 1000, CheckStatus.FAULT, "or no dealer can join"),
    "transaction.max.timeout.ms": (TRANSACTION_SECONDS * 1000, CheckStatus.FAULT, "or no dealer can commit"),
}
VERIFICATION = "transaction.partition.verification.enable"


def check_brokers(connection: Connection, accepted: Collection[str]) -> Iterator[CheckResult]:
    with connection.failures(), connection.admin() as admin:
        releases = broker_releases(admin)
    for node, release in releases.items():
        if release is None:
            yield CheckResult(CheckStatus.FAULT, f"broker {node} does not answer")
        elif not release.risks:
            yield CheckResult(CheckStatus.OK, f"broker {node} is {release.name}")
    for found in find_risks(connection):
        if found.risk in accepted:
            yield CheckResult(CheckStatus.WARNING, found.text)
        else:
            yield CheckResult(CheckStatus.FAULT, found.refusal)


def check_topics(connection: Connection) -> Iterator[CheckResult]:
    try:
        log = KafkaLog(connection.location)
    except SettingError as error:
        yield CheckResult(CheckStatus.FAULT, str(error))
        return
    log.close()
    yield CheckResult(
        CheckStatus.OK, f"{len(log.topics)} topics of {log.partitions} partitions pass verification"
    )
    if (replication := min(each.replication for each in log.topics.values())) < SAFE_REPLICATION:
        yield CheckResult(CheckStatus.WARNING, f"replication is {replication}: use 3 for real money")
    with connection.failures(), connection.admin() as admin:
        for text in find_lost_history(admin, connection):
            yield CheckResult(CheckStatus.FAULT, text)


def check_broker_settings(connection: Connection) -> Iterator[CheckResult]:
    with connection.failures(), connection.admin() as admin:
        for node in sorted(internals.broker_ids(admin)):
            yield from list(_wrong_settings(admin, node)) or [
                CheckResult(CheckStatus.OK, f"broker {node} has the settings that dealers need")
            ]


def check_positions(connection: Connection) -> Iterator[CheckResult]:
    with connection.failures(), connection.admin() as admin:
        gaps = [CheckResult(CheckStatus.FAULT, gap) for gap in find_gaps(admin, connection)]
    yield from gaps or [CheckResult(CheckStatus.OK, "no position of the dealers is below the log's start")]


def clock_offsets_ms(connection: Connection) -> dict[int, int]:
    """How far this machine's clock is at least ahead of each broker that leads a partition of dead letters.

    Only a write tells a broker's time. These are aborted, so no reader of committed records sees them.
    """
    topic, offsets = connection.names[Topic.DEAD_LETTERS], {}
    with connection.failures():
        with connection.admin() as admin:
            (described,) = admin.describe_topics([topic])
        led = {each["leader_id"]: each["partition_index"] for each in described["partitions"]}
        producer = connection.transactional_producer(transaction_timeout_ms=TRANSACTION_SECONDS * 1000)
        try:
            producer.begin_transaction()
            for node, partition in sorted(led.items()):
                before_ms = now_ms()
                # A topic that keeps its writers' times returns this one.
                written = producer.send(topic, b"", partition=partition, timestamp_ms=1).get(CONNECT_SECONDS)
                if written.timestamp > 1:
                    offsets[node] = min(max(written.timestamp, before_ms), now_ms()) - written.timestamp
        finally:
            with suppress(KafkaError):
                internals.abort(producer)(time.monotonic() + CONNECT_SECONDS)
            internals.discard(producer)
    return offsets


def _wrong_settings(admin: KafkaAdminClient, node: int) -> Iterator[CheckResult]:
    described = admin.describe_configs([ConfigResource("BROKER", str(node))], config_filter="all")
    settings = {name: each["value"] for name, each in described["broker"][str(node)].items()}
    if not settings:
        yield CheckResult(CheckStatus.SKIPPED, f"this user may not describe the configs of broker {node}")
    for bounds, word, sign in ((AT_MOST, "most", 1), (AT_LEAST, "least", -1)):
        for name, (bound, status, why) in bounds.items():
            if sign * int(settings.get(name, bound)) > sign * bound:
                text = f"broker {node} has {name}={settings[name]} and needs at {word} {bound}, {why}"
                yield CheckResult(status, text)
    if settings.get(VERIFICATION) == "false":
        text = f"broker {node} has {VERIFICATION}=false, so a late write can leave a transaction hanging"
        yield CheckResult(CheckStatus.FAULT, text)
