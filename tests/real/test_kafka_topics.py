"""`croupier topics`, and the same verification when a service opens the log."""

from contextlib import closing

import confluent_kafka
import pytest
from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import ConfigResource
from kafka.errors import PolicyViolationError
from msgspec.structs import replace

from croupier.errors import SettingError
from croupier.log.interface import MissingEntriesError
from croupier.log.kafka.log import set_up
from croupier.log.kafka.topics import _wrong_settings
from croupier.log.kafka.writing import PARTITIONS_HEADER
from croupier.log.records import Topic
from deploy.local_room.processes import free_port
from deploy.local_room.rooms import admin_of, delete_topics, flags, unused_room
from deploy.local_room.waiting import wait_until
from tests.support.log_contract import entry, gain


def complaint(room):
    try:
        room.open().close()
    except SettingError as error:
        return str(error)
    return ""


def grow(room, topics):
    with admin_of(room) as admin:
        admin.create_partitions({room.topic(topic): 6 for topic in topics})


def test_missing_topics_are_created_like_the_rest(kafka, tmp_path, processes):
    room = unused_room(kafka, tmp_path)
    assert "run `croupier topics`" in complaint(room)
    lines = processes.run("topics", *flags(room), "--partitions", 2).stdout.splitlines()
    assert lines == [f"created {room.topic(topic)}: partitions 2, replication 1" for topic in Topic]
    with closing(room.open()) as log, admin_of(room) as admin:
        admin.delete_topics([room.topic(Topic.COMMANDS)])
    wait_until(lambda: complaint(room))
    assert [line.split()[0] for line in set_up(room)] == ["created", *["verified"] * 4]
    with closing(room.open()) as restored:
        assert restored.partitions == 2
        assert restored.identity != log.identity
    with pytest.raises(SettingError, match="has 2 partitions, not 3"):
        set_up(room, partitions=3)
    delete_topics(room)


def test_topics_are_created_where_a_policy_limits_their_settings(kafka, tmp_path, monkeypatch):
    """The limits are Confluent Cloud's."""
    create = KafkaAdminClient.create_topics

    def under_policy(admin, wanted, **options):
        refused = [
            {"name": name, "error_code": PolicyViolationError.errno, "error_message": "not allowed"}
            for name, topic in wanted.items()
            if int(topic["configs"].get("segment.bytes", 2**30)) < 52_428_800
            or "unclean.leader.election.enable" in topic["configs"]
            or "compression.type" in topic["configs"]
        ]
        return {"topics": refused} if refused else create(admin, wanted, **options)

    monkeypatch.setattr(KafkaAdminClient, "create_topics", under_policy)
    room = unused_room(kafka, tmp_path)
    assert [line.split()[0] for line in set_up(room, partitions=1)] == ["created"] * 5
    delete_topics(room)


def test_unclean_elections_are_turned_off_for_each_topic_where_that_is_allowed(kafka_room):
    name = kafka_room.topic(Topic.EVENTS)
    with admin_of(kafka_room) as admin:
        own = admin.describe_configs([ConfigResource("TOPIC", name)], config_filter="modified")["topic"][name]
    assert own["unclean.leader.election.enable"]["value"] == "false"


def codec_of(room):
    name = room.topic(Topic.EVENTS)
    with admin_of(room) as admin:
        settings = admin.describe_configs([ConfigResource("TOPIC", name)], config_filter="all")["topic"][name]
    return settings["compression.type"]["value"]


def set_codec(room, codec):
    with admin_of(room) as admin:
        admin.alter_configs([ConfigResource("TOPIC", room.topic(Topic.EVENTS), {"compression.type": codec})])
    wait_until(lambda: codec_of(room) == codec)


def test_entries_are_stored_compressed_and_a_stock_consumer_reads_their_exact_bytes(kafka_room):
    name, write = kafka_room.topic(Topic.EVENTS), replace(entry(1), value=b"fold " * 170_000)
    with closing(kafka_room.open()) as log, closing(log.lease()) as lease, admin_of(kafka_room) as admin:
        gain(lease)
        lease.commit([write], {0: 0})
        assert [record.value for record in log.read(Topic.EVENTS, {0: 0})] == [write.value]
        (broker,) = admin.describe_log_dirs({name: [0]})
    assert 0 < broker["log_dirs"][0]["topics"][0]["partitions"][0]["partition_size"] < 10_000
    with closing(
        confluent_kafka.Consumer({"bootstrap.servers": kafka_room.kafka, "group.id": name})
    ) as stock:
        stock.assign([confluent_kafka.TopicPartition(name, 0, 0)])
        assert stock.poll(30).value() == write.value


def test_an_existing_events_topic_is_compressed_unless_it_has_a_codec(kafka_room, monkeypatch):
    set_codec(kafka_room, "lz4")
    assert set_up(kafka_room)[1].endswith("replication 1")
    assert codec_of(kafka_room) == "lz4"

    set_codec(kafka_room, "producer")
    with monkeypatch.context() as patched:
        refusal = {"topic": {kafka_room.topic(Topic.EVENTS): "not allowed"}}
        patched.setattr(KafkaAdminClient, "alter_configs", lambda *_, **__: refusal)
        assert set_up(kafka_room)[1].endswith("Kafka refuses compression.type=zstd: not allowed")
    assert set_up(kafka_room)[1].endswith("compressed with zstd from now on")
    wait_until(lambda: codec_of(kafka_room) == "zstd")
    assert complaint(kafka_room) == ""


def test_every_setting_that_would_lose_history_is_named(kafka_room):
    small, unclean = {"retention.bytes": "1024"}, {"unclean.leader.election.enable": "true"}
    harmful = {
        Topic.EVENTS: {
            "retention.ms": "604800000",
            "retention.bytes": "1000000",
            "cleanup.policy": "compact",
            "remote.log.delete.on.disable": "true",
        },
        Topic.COMMANDS: {"message.timestamp.type": "CreateTime", "retention.ms": "60000", **small, **unclean},
        Topic.CARDS: {"retention.ms": "-1", **small, **unclean},
        Topic.SNAPSHOTS: {"cleanup.policy": "delete", "max.message.bytes": "1000", **unclean},
    }
    with admin_of(kafka_room) as admin:
        admin.alter_configs(
            [ConfigResource("TOPIC", kafka_room.topic(t), each) for t, each in harmful.items()]
        )
    faults = [
        f"{kafka_room.topic(topic)} has {name}={value} and needs"
        for topic, settings in harmful.items()
        for name, value in settings.items()
    ]
    wait_until(lambda: all(map(complaint(kafka_room).__contains__, faults)), explain=lambda: faults)
    kafka_room.open(read_only=True).close()


def test_no_reader_passes_over_deleted_entries(kafka_room):
    with closing(kafka_room.open()) as log, admin_of(kafka_room) as admin:
        log.append([entry(seq) for seq in (1, 2, 3)])
        admin.delete_records({TopicPartition(kafka_room.topic(Topic.EVENTS), 0): 2})
        assert [record.offset for record in log.read(Topic.EVENTS, {0: 2})] == [2]
        with pytest.raises(MissingEntriesError, match="has lost offsets 0 to 1"):
            list(log.read(Topic.EVENTS, {0: 0}))
        with closing(log.follow(Topic.EVENTS, {0: 1})) as follower, pytest.raises(MissingEntriesError):
            wait_until(lambda: follower.poll(0.1))


def test_replicated_topics_must_commit_on_two_brokers():
    (fault,) = _wrong_settings(Topic.EVENTS, {"min.insync.replicas": "1"}, replication=3)
    assert fault.startswith("min.insync.replicas=1 and needs at least 2")


def test_a_changed_partition_count_is_refused_even_if_all_topics_share_it(kafka_room):
    with closing(kafka_room.open()) as log, closing(log.lease()) as lease:
        gain(lease)
        lease.commit([entry(1, partition=3)], {3: 0})
    first, *others = Topic
    grow(kafka_room, [first])
    wait_until(lambda: "must share one partition count" in complaint(kafka_room))
    grow(kafka_room, others)
    wait_until(lambda: "have 6 partitions, but their history was written on 4" in complaint(kafka_room))


def test_a_history_that_was_copied_to_another_partition_count_is_refused(kafka_room):
    with closing(kafka_room.open()) as log:
        log.append([replace(entry(1, partition=3), headers=[(PARTITIONS_HEADER, b"2")])])
    assert "have 4 partitions, but their history was written on 2" in complaint(kafka_room)


def test_more_replicas_than_brokers_is_a_wrong_setting(kafka, tmp_path):
    with pytest.raises(SettingError, match="replication factor"):
        set_up(unused_room(kafka, tmp_path), replication=9)


def test_an_unreachable_broker_gives_one_line(processes):
    address = f"127.0.0.1:{free_port()}"
    done = processes.run("topics", "--kafka", address, status=1)
    assert done.stderr == f"croupier: cannot reach Kafka at {address}: Connection refused\n"
