"""The log in memory: the contract, and what it adds for `croupier run`."""

import pytest

from croupier.log.interface import LeaseLostError
from croupier.log.memory import MemoryLog
from croupier.log.records import Topic, Write
from tests.support.log_contract import LogContract, command, entry, values


@pytest.fixture
def log():
    return MemoryLog(partitions=2)


class TestMemoryLog(LogContract):
    pass


def test_records_carry_the_owners_clock():
    log = MemoryLog(clock=lambda: 42)
    log.append([command(b"a")])
    assert [record.appended_ms for record in log.read(Topic.COMMANDS, {0: 0})] == [42]


def test_taken_records_are_gone_but_unanswered_commands_stay(log):
    log.append([command(b"answered"), command(b"waiting")])
    log.lease().commit([entry(1)], {0: 1})
    assert [record.value for record in log.take(Topic.EVENTS)] == [b"entry 1"]
    assert [record.value for record in log.take(Topic.COMMANDS)] == [b"answered"]
    assert (values(log, Topic.EVENTS), values(log, Topic.COMMANDS)) == ([], [b"waiting"])
    assert log.ends(Topic.EVENTS) == {0: 1, 1: 0}


def test_snapshots_are_compacted_before_and_after_a_take(log):
    for _ in range(2):
        log.append([Write(Topic.SNAPSHOTS, 0, b"t1", value) for value in (b"old", b"new")])
        assert [record.value for record in log.take(Topic.SNAPSHOTS)] == [b"new"]


def test_a_new_lease_fences_the_old(log):
    old = log.lease()
    log.lease()
    with pytest.raises(LeaseLostError):
        old.commit([entry(1)], {0: 0})
