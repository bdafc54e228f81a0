"""A partition's leader moves while its old one stays up, as after a restart of its preferred one."""

from contextlib import closing, suppress

import pytest
from kafka import TopicPartition

from croupier.errors import UnavailableError
from croupier.log.kafka.log import set_up
from croupier.log.records import Topic, Write
from deploy.local_room.rooms import admin_of, new_kafka_room
from deploy.local_room.waiting import wait_until
from tests.support.log_contract import entry
from tests.support.services import own_cluster


def move_leader(admin, topic):
    def partition():
        return admin.describe_topics([topic])[0]["partitions"][0]

    old = partition()["leader_id"]
    (new,) = {1, 2} - {old}
    admin.alter_partition_reassignments({TopicPartition(topic, 0): [new, old]})
    wait_until(lambda: partition()["replica_nodes"] == [new, old] and new in partition()["isr_nodes"])
    admin.elect_leaders(0, {topic: [0]})
    wait_until(lambda: partition()["leader_id"] == new)


@pytest.fixture(scope="module")
def two_brokers(tmp_path_factory):
    with own_cluster(tmp_path_factory.mktemp("kafka"), 2) as cluster:
        yield cluster.address


@pytest.fixture
def room(two_brokers, tmp_path):
    return new_kafka_room(two_brokers, tmp_path / "room", partitions=1)


def test_a_reader_that_knew_the_old_leader_finds_the_ends_at_the_new_one(room):
    with closing(room.open()) as log, admin_of(room) as admin:
        log.append([Write(Topic.COMMANDS, 0, b"t1", b"{}")])
        assert log.ends(Topic.COMMANDS) == {0: 1}
        move_leader(admin, room.topic(Topic.COMMANDS))
        assert log.ends(Topic.COMMANDS) == {0: 1}


def test_a_follower_reads_on_in_a_new_topic_that_never_had_the_old_leader(room):
    def offsets():
        with suppress(UnavailableError):
            return [record.offset for record in follower.poll(0.1)]
        return []

    with closing(room.open()) as log, closing(log.follow(Topic.EVENTS, {0: 0})) as follower:
        with admin_of(room) as admin:
            move_leader(admin, room.topic(Topic.EVENTS))
            log.append([entry(1)])
            wait_until(lambda: offsets() == [0])
            admin.delete_topics([room.topic(Topic.EVENTS)])
            wait_until(lambda: room.topic(Topic.EVENTS) not in admin.list_topics())
        set_up(room)
        with closing(room.open()) as new:
            new.append([entry(seq) for seq in (1, 2, 3)])
        wait_until(lambda: 2 in offsets(), 15)
