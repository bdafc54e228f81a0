"""What every log must do. A subclass supplies the fixture `log`."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from croupier.log.interface import LeaseLostError
from croupier.log.records import MAX_POLL_COMMANDS, MAX_POLL_RECORDS, MAX_RECORD_BYTES, Topic, Write, now_ms
from deploy.local_room.waiting import wait_until


def command(value, partition=0):
    return Write(Topic.COMMANDS, partition, b"t1", value)


def entry(seq, partition=0, value=None):
    return Write(Topic.EVENTS, partition, b"t1", value or b"entry %d" % seq, seq=seq)


def values(log, topic, start=0):
    return [record.value for record in log.read(topic, dict.fromkeys(range(log.partitions), start))]


def gain(lease):
    return wait_until(lambda: lease.poll(0.1).gained)


def collect(poll, count):
    records = []
    wait_until(lambda: records.extend(poll()) or len(records) >= count)
    return records


def commands(lease, count):
    return collect(lambda: lease.poll(0.1).commands, count)


class LogContract:
    @pytest.fixture
    def lease(self, log):
        with closing(log.lease()) as lease:
            assert gain(lease) == dict.fromkeys(range(log.partitions), 0)
            yield lease

    def test_records_come_back_as_they_were_written(self, log):
        assert values(log, Topic.COMMANDS) == []
        written = [
            (b"t1", b"plain", []),
            (None, b"", [("origin", b"\x00\xff"), ("empty", b""), ("origin", b"again")]),
            (b"", b"\xff" * MAX_RECORD_BYTES, []),
        ]
        before = now_ms()
        log.append([Write(Topic.COMMANDS, 0, *each) for each in written])
        records = list(log.read(Topic.COMMANDS, {0: 0}))
        assert [(record.key, record.value, list(record.headers)) for record in records] == written
        assert all(before <= record.appended_ms <= now_ms() for record in records)
        assert records[0].offset < records[1].offset < records[2].offset < log.ends(Topic.COMMANDS)[0]

    def test_a_read_runs_from_its_start_to_the_end_when_it_was_called(self, log):
        log.append([command(b"skipped")])
        start = log.ends(Topic.COMMANDS)
        many = [b"%d" % number for number in range(2 * MAX_POLL_RECORDS + 1)]
        log.append([command(value) for value in many])
        reading = log.read(Topic.COMMANDS, start)
        log.append([command(b"too late")])
        assert [record.value for record in reading] == many
        assert values(log, Topic.COMMANDS, 10**9) == []
        assert list(log.read(Topic.COMMANDS, {})) == []

    def test_reads_may_overlap_or_be_left_unfinished(self, log):
        log.append([command(b"a"), command(b"b")])
        unfinished = log.read(Topic.COMMANDS, {0: 0})
        assert next(unfinished).value == b"a"
        assert values(log, Topic.COMMANDS) == values(log, Topic.COMMANDS) == [b"a", b"b"]
        assert next(unfinished).value == b"b"

    def test_a_follower_sees_what_is_committed_after_its_start(self, log, lease):
        lease.commit([entry(1)], {0: 0})
        with closing(log.follow(Topic.EVENTS, log.ends(Topic.EVENTS))) as follower:
            assert list(follower.poll(0)) == []
            lease.commit([entry(2), entry(3)], {0: 0})
            assert [record.value for record in collect(lambda: follower.poll(0.1), 2)] == [
                b"entry 2",
                b"entry 3",
            ]

    def test_a_gained_partition_is_silent_until_it_is_sought(self, log, lease):
        log.append([command(b"answered")])
        position = log.ends(Topic.COMMANDS)[0]
        log.append([command(b"%d" % number) for number in range(MAX_POLL_COMMANDS + 1)])
        assert list(lease.poll(0.2).commands) == []
        lease.seek(0, position)
        first = wait_until(lambda: lease.poll(0.1).commands)
        assert first[0].value == b"0"
        assert len(first) <= MAX_POLL_COMMANDS

    def test_a_commit_writes_every_topic_and_hands_its_position_on(self, log, lease):
        log.append([command(b"first"), command(b"second")])
        lease.seek(0, 0)
        position = commands(lease, 2)[0].offset + 1
        ends = lease.commit([Write(topic, 0, b"t1", b"written") for topic in Topic], {0: position})
        for topic in Topic:
            last = list(log.read(topic, {0: 0}))[-1]
            assert (last.value, last.offset + 1) == (b"written", ends[topic, 0])
        lease.close()
        with closing(log.lease()) as successor:
            assert gain(successor)[0] == position
            successor.seek(0, position)
            assert [record.value for record in commands(successor, 2)] == [b"second", b"written"]

    def test_a_commit_of_megabytes_keeps_its_order_and_says_where_it_ends(self, log, lease):
        sizes = [10, MAX_RECORD_BYTES, *[1_000] * 2_000, MAX_RECORD_BYTES, 10, 10]
        writes = [entry(seq, value=(b"%d" % seq).ljust(size)) for seq, size in enumerate(sizes, 1)]
        ends = lease.commit(writes, {0: 0})
        records = list(log.read(Topic.EVENTS, {0: 0}))
        assert [record.value for record in records] == [write.value for write in writes]
        assert ends == {(Topic.EVENTS, 0): records[-1].offset + 1}

    def test_a_closed_lease_writes_nothing(self, log, lease):
        assert lease.commit([], {0: 0}) == {}
        lease.close()
        with pytest.raises(LeaseLostError):
            lease.commit([entry(1)], {0: 0})
        with pytest.raises(LeaseLostError):
            lease.poll(0)
        assert values(log, Topic.EVENTS) == []

    def test_the_last_snapshot_of_each_key_is_kept(self, log, lease):
        for key, value in [(b"a", b"1"), (b"b", b"1"), (b"c", b"1"), (b"a", b"2"), (b"c", b"")]:
            lease.commit([Write(Topic.SNAPSHOTS, 0, key, value)], {0: 0})
        latest = {record.key: record.value for record in log.read(Topic.SNAPSHOTS, {0: 0})}
        assert latest == {b"a": b"2", b"b": b"1", b"c": b""}

    def test_threads_may_share_a_log(self, log):
        def append(thread):
            for number in range(10):
                log.append([command(b"%d %d" % (thread, number))])
            return [value for value in values(log, Topic.COMMANDS) if value.startswith(b"%d" % thread)]

        with ThreadPoolExecutor(4) as pool:
            seen = list(pool.map(append, range(4)))
        assert seen == [[b"%d %d" % (thread, number) for number in range(10)] for thread in range(4)]
