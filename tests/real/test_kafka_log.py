"""The log on a real broker: the contract, the sharing of partitions, and fencing."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import confluent_kafka
import pytest
from kafka import OffsetAndMetadata
from kafka.admin import ConfigResource, MemberToRemove
from msgspec.structs import replace
from prometheus_client import REGISTRY

from croupier.errors import CroupierError
from croupier.log.interface import LeaseLostError
from croupier.log.kafka import internals
from croupier.log.kafka.connection import Connection
from croupier.log.records import Topic
from deploy.local_room.rooms import admin_of
from deploy.local_room.waiting import wait_until
from tests.support.log_contract import LogContract, command, commands, entry, gain, values

EXPIRED = "croupier_kafka_expired_offsets_total"


@pytest.fixture
def log(kafka_room):
    with closing(kafka_room.open()) as log:
        yield log


@pytest.fixture
def holder(log):
    with closing(log.lease()) as lease:
        gain(lease)
        yield lease


class TestKafkaLog(LogContract):
    pass


def evict(room, lease):
    """What the broker does to a dealer that has been silent for too long, without the wait."""
    with admin_of(room) as admin:
        admin.remove_group_members(lease._group.group_id, [MemberToRemove(member_id=lease._group.member_id)])


def open_transaction(room, write):
    producer = Connection(room).producer(transactional_id=f"{room.prefix}.zombie")
    producer.init_transactions()
    producer.begin_transaction()
    producer.send(room.topic(write.topic), write.value, write.key, partition=write.partition).get(30)
    return closing(producer)


@pytest.fixture(params=["during a wait", "between two waits"])
def joins_end(request, holder, monkeypatch):
    """A join goes on in the consumer's own thread, so it can end while nobody waits for it."""
    join = internals.join

    def wait_briefly(consumer, timeout_seconds):
        join(consumer, 0.001)
        time.sleep(0.1)

    if request.param == "between two waits":
        monkeypatch.setattr(internals, "join", wait_briefly)


@pytest.mark.usefixtures("joins_end")
def test_a_second_dealer_takes_half_and_the_first_plays_on(log, holder):
    lost = []

    def play_on():
        lost.extend(holder.poll(0.05).lost)
        kept = set(range(4)) - set(lost)
        holder.commit([], dict.fromkeys(kept, 7))
        return gaining.done()

    with closing(log.lease()) as second, ThreadPoolExecutor(1) as pool:
        gaining = pool.submit(gain, second)
        wait_until(play_on)
        assert len(lost) == 2
        assert gaining.result().keys() == set(lost)
    assert gain(holder).keys() == set(lost)


def test_an_evicted_dealer_cannot_commit_though_it_has_not_heard(kafka_room, log, holder):
    holder.commit([entry(1)], {0: 1})
    evict(kafka_room, holder)
    with closing(log.lease()) as successor:
        assert gain(successor)[0] == 1
        successor.commit([entry(2)], {0: 2})
        with pytest.raises(LeaseLostError):
            holder.commit([entry(2, value=b"fork")], {0: 2})
    assert values(log, Topic.EVENTS) == [b"entry 1", b"entry 2"]


def test_an_evicted_dealer_does_not_slip_back_into_its_partitions(kafka_room, holder):
    evict(kafka_room, holder)
    with pytest.raises(LeaseLostError):
        wait_until(lambda: holder.poll(0.1).gained)


def test_a_commit_for_a_partition_that_is_not_held_is_refused(log):
    with closing(log.lease()) as unjoined, pytest.raises(LeaseLostError, match="does not hold"):
        unjoined.commit([entry(1)], {0: 1})


def test_one_failed_send_fails_the_whole_commit(kafka_room, log, holder):
    small = ConfigResource("TOPIC", kafka_room.topic(Topic.COMMANDS), {"max.message.bytes": "1000"})

    def refuses_large_commands():
        try:
            log.append([command(b"x" * 2000, partition=1)])
        except CroupierError:
            return True

    with admin_of(kafka_room) as admin:
        admin.alter_configs([small])
    wait_until(refuses_large_commands)
    with pytest.raises(CroupierError, match="too large"):
        holder.commit([entry(1), command(b"x" * 2000)], {0: 1})
    assert values(log, Topic.EVENTS) == []


def test_a_takeover_waits_for_the_last_owners_commit(kafka_room, log):
    position = {Connection(kafka_room).address(Topic.COMMANDS, 0): OffsetAndMetadata(5, "", -1)}
    with open_transaction(kafka_room, entry(1)) as last_owner, ThreadPoolExecutor(1) as pool:
        last_owner.send_offsets_to_transaction(position, f"{kafka_room.prefix}.dealers")
        with closing(log.lease()) as lease:
            gaining = pool.submit(gain, lease)
            wait_until(lambda: lease._held)
            last_owner.commit_transaction()
            assert gaining.result()[0] == 5
    assert values(log, Topic.EVENTS) == [b"entry 1"]


def test_a_read_goes_past_a_zombies_open_transaction(kafka_room, log, holder):
    with open_transaction(kafka_room, entry(1, value=b"fork")) as zombie:
        holder.commit([entry(1)], {0: 1})
        reading = log.read(Topic.EVENTS, {0: 0})
        zombie.abort_transaction()
        assert [record.value for record in reading] == [b"entry 1"]


def test_reading_goes_on_from_the_first_record_still_kept_and_says_so(kafka_room, log, holder, caplog):
    log.append([command(value, partition) for partition in (0, 1) for value in (b"expired", b"kept")])
    address = Connection(kafka_room).address
    with admin_of(kafka_room) as admin:
        admin.delete_records({address(Topic.COMMANDS, 0): 1, address(Topic.COMMANDS, 1): 2})
    assert values(log, Topic.COMMANDS) == [b"kept"]
    before = REGISTRY.get_sample_value(EXPIRED) or 0
    holder.seek(0, 0)
    assert [record.value for record in commands(holder, 1)] == [b"kept"]
    assert "starts at offset 1, but the dealers had reached only 0" in caplog.text
    assert REGISTRY.get_sample_value(EXPIRED) == before + 1


def test_a_dealer_that_retention_overtakes_does_not_go_on_in_silence(kafka_room, log, holder):
    log.append([command(b"expired"), command(b"kept")])
    holder.seek(0, 0)  # Nothing is fetched before the next poll.
    with admin_of(kafka_room) as admin:
        admin.delete_records({Connection(kafka_room).address(Topic.COMMANDS, 0): 1})
    with pytest.raises(LeaseLostError, match="no longer holds this dealer's position"):
        commands(holder, 1)


def test_the_marker_after_the_last_command_expires_without_alarm(kafka_room, log, holder, caplog):
    holder.commit([command(b"tick")], {0: 0})
    wait_until(lambda: log.ends(Topic.COMMANDS)[0] == 2)
    holder.seek(0, 0)
    (tick,) = commands(holder, 1)
    holder.commit([], {0: tick.offset + 1})
    holder.close()
    with admin_of(kafka_room) as admin:
        admin.delete_records({Connection(kafka_room).address(Topic.COMMANDS, 0): 2})
    with closing(log.lease()) as successor:
        successor.seek(0, gain(successor)[0])
    assert "deleted unanswered" not in caplog.text


def test_a_position_beyond_the_end_does_not_deliver_old_commands_again(log, holder):
    log.append([command(b"old")])
    holder.seek(0, 100)
    log.append([command(b"new")])
    assert [record.value for record in commands(holder, 1)] == [b"new"]


def test_whatever_another_client_can_write_is_delivered(kafka_room, log, holder):
    topic = kafka_room.topic(Topic.COMMANDS)
    codecs = ["none", "gzip", "snappy", "lz4", "zstd"]
    for codec in codecs:
        producer = confluent_kafka.Producer(
            {"bootstrap.servers": kafka_room.kafka, "compression.type": codec}
        )
        producer.produce(topic, None, None, partition=0, headers=[("null", None)])
        producer.produce(topic, codec.encode().ljust(990_000), b"\xff", partition=0)
        assert producer.flush(30) == 0
    holder.seek(0, 0)
    records = commands(holder, 2 * len(codecs))
    assert [record.value.strip().decode() for record in records[1::2]] == codecs
    for record in records[::2]:
        assert (record.key, record.value, record.headers) == (None, b"", [("null", b"")])


def test_a_header_whose_name_is_not_utf8_does_not_block_its_partition(log):
    class Latin1(str):
        def encode(self, *encoding):
            return super().encode("latin-1")

    log.append([replace(command(b"odd"), headers=[(Latin1("clé"), b"1")]), command(b"next")])
    odd, following = log.read(Topic.COMMANDS, {0: 0})
    assert (odd.headers, following.value) == ([("cl\N{REPLACEMENT CHARACTER}", b"1")], b"next")


def test_streams_live_where_javas_client_puts_them(kafka_room, log):
    producer = confluent_kafka.Producer({"bootstrap.servers": kafka_room.kafka, "partitioner": "murmur2"})
    streams = [f"t{'é' * (number % 5)}{number}" for number in range(40)]
    for stream in streams:
        producer.produce(kafka_room.topic(Topic.COMMANDS), b"", stream)
    assert producer.flush(30) == 0
    records = log.read(Topic.COMMANDS, dict.fromkeys(range(4), 0))
    assert {record.key.decode(): record.partition for record in records} == {
        stream: log.partition_of(stream) for stream in streams
    }
