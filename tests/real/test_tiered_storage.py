"""A room whose entries have all left its broker's disk for a remote store, which is a folder."""

import re
import time
from contextlib import closing, suppress
from pathlib import Path
from threading import Timer

import pytest
from kafka.admin import ConfigResource, OffsetSpec

from croupier.archive import Archive
from croupier.audit import period
from croupier.auditor.auditor import Auditor
from croupier.decider.time import timestamp
from croupier.errors import SettingError, UnavailableError
from croupier.log.interface import MissingEntriesError
from croupier.log.kafka import reading
from croupier.log.kafka.connection import Connection
from croupier.log.kafka.log import set_up
from croupier.log.records import Topic, now_ms
from croupier.proof import key_files
from croupier.views.store.database import Database
from deploy.local_room.processes import start_dealer
from deploy.local_room.rooms import admin_of, flags, new_kafka_room
from deploy.local_room.waiting import wait_until
from tests.support.command_line import croupier, error_from
from tests.support.forging import GAME
from tests.support.live_room import UNHURRIED, live_room
from tests.support.models import entry_count, records_of
from tests.support.services import own_cluster

pytestmark = pytest.mark.slow

PARTITIONS = 16
SEGMENT_MS = 1000
MANUAL = (Path(__file__).parents[2] / "docs" / "kafka.md").read_text().partition("### Tiered storage")[2]
BROKERS_SETTING, *TOPICS_SETTINGS = re.findall(r"^([a-z.]+)=(\w+)$", MANUAL.split("```")[1], re.MULTILINE)


def configure(room, settings):
    with admin_of(room) as admin:
        name = room.topic(Topic.EVENTS)
        assert admin.alter_configs([ConfigResource("TOPIC", name, settings)]) == {"topic": {name: "OK"}}


def offsets(room, spec):
    addresses = [Connection(room).address(Topic.EVENTS, number) for number in range(PARTITIONS)]
    with admin_of(room) as admin:
        found = admin.list_partition_offsets(dict.fromkeys(addresses, spec))
    return [found[address].offset for address in addresses]


def abort_across_segments(room):
    """Kafka records an abort only in the segment that has its marker."""
    with closing(Connection(room).transactional_producer()) as producer:
        producer.begin_transaction()
        for pause_ms in (SEGMENT_MS + 100, 0):
            for partition in range(PARTITIONS):
                producer.send(room.topic(Topic.EVENTS), b"aborted", b"old-1", partition=partition)
            producer.flush()
            time.sleep(pause_ms / 1000)
        producer.abort_transaction()


def act(live):
    turn = live.hands_in_play()["t1"].turn
    (answer,) = live.send({"type": "act", "table": "t1", "player": turn.player, "action": turn.actions[1]})
    assert answer["events"][0]["type"] == "player_acted"


def lose_checkpoints(room):
    with admin_of(room) as admin:
        admin.delete_topics([room.topic(Topic.SNAPSHOTS)])
        wait_until(lambda: room.topic(Topic.SNAPSHOTS) not in admin.list_topics())
    set_up(room)


def opens(room):
    with suppress(SettingError), closing(room.open()):
        return True
    return False


def test_a_tiered_room_is_read_whole_or_not_at_all(tmp_path, processes, monkeypatch):
    monkeypatch.setattr(period, "_STEP", 16)  # so that --since has something to bisect
    monkeypatch.setattr(period, "_SKEW_MS", 0)
    with own_cluster(tmp_path / "kafka", remote_store=tmp_path / "store") as cluster:
        assert "=".join(BROKERS_SETTING) in (tmp_path / "kafka/broker-1/server.properties").read_text()
        tiered = TieredRoom(new_kafka_room(cluster.address, tmp_path / "room", PARTITIONS), processes)
        tiered.play()
        records = tiered.records()
        assert b"aborted" not in {record.value for record in records}
        croupier("archive", tmp_path / "before", tiered.room)
        tiered.move_to_the_remote_store()
        tiered.check_commands(records, tmp_path / "before")
        tiered.check_services(records)
        tiered.check_an_outage(monkeypatch)
        tiered.check_a_segment_that_is_cut_short()
        tiered.check_turning_tiering_off()


class TieredRoom:
    """The steps of the one test, which share a broker and a history."""

    def __init__(self, room, processes):
        self.room, self.processes, self.folder = room, processes, processes.folder
        self.keys = self.folder / "keys"
        self.audit = "audit", room, "--keys", self.keys, "--jobs", 1

    def segments(self, kind="log"):
        return sorted(self.folder.glob(f"store/*/{self.room.topic(Topic.EVENTS)}-*/*.{kind}"))

    def start_projector(self, name):
        database = f"sqlite:///{self.folder}/{name}.sqlite"
        return self.processes.start("serve", "projector", "--database", database, *flags(self.room))

    def play(self):
        configure(self.room, {"segment.ms": str(SEGMENT_MS)})
        dealer = start_dealer(self.processes, self.room)
        bots = "bots", self.room, "--players", 3, "--hands", 2
        croupier(*bots, "--tables", 12, "--name", "old")
        abort_across_segments(self.room)
        self.since = timestamp(now_ms())
        croupier(*bots, "--tables", 2, "--name", "new")
        dealer.stop()
        with live_room(self.room, self.keys) as live:
            live.send({"type": "open_table", "table": "t1", "seats": 3, "game": GAME, **UNHURRIED})
            seats = enumerate(("ana", "bo", "cy"), 1)
            live.send(
                *({"type": "sit_down", "table": "t1", "player": p, "seat": n, "chips": 200} for n, p in seats)
            )
            live.until(live.hands_in_play)
            self.hand = live.hands_in_play()["t1"]

    def records(self):
        with closing(self.room.open()) as log:
            return sorted(records_of(log), key=lambda record: (record.partition, record.offset))

    def check_commands(self, records, vault):
        """Each gives what it gives from `vault`, which was made while the entries were on the broker."""

        def read(*arguments, status=0):
            found = croupier(*arguments, self.room, status=status)
            expected = croupier(*arguments, "--archive", vault, status=status)
            assert sorted(found.stdout.splitlines()) == sorted(expected.stdout.splitlines())
            return found

        assert self.records() == records
        audit = "audit", "--keys", self.keys, "--jobs", 1
        assert f"clean: streams 15, entries {len(records):,}," in read(*audit).stdout
        assert "clean: streams 3," in read(*audit, "--since", self.since).stdout
        assert read("replay", "old-1", 1, "--auditor", "--keys", self.keys).stdout
        exported = read("export", "--format", "ohh", status=1)  # No format has hi-lo hold'em.
        assert exported.stderr.endswith("28 hands: 22 written, 6 left out\n")

        croupier("archive", self.folder / "after", self.room)
        with closing(Archive(self.folder / "after")) as after, closing(Archive(vault)) as before:
            assert records_of(after) == records_of(before)
        database = f"sqlite:///{self.folder}/rebuilt.sqlite"
        croupier("rebuild", self.room, "--database", database)
        with closing(Database(self.room, database)) as rebuilt:
            assert entry_count(rebuilt) == len(records)
        assert croupier("topics", self.room).stdout.count("verified") == len(Topic)
        assert "FAULT" not in croupier("doctor", self.room, "--keys", self.keys).stdout

    def move_to_the_remote_store(self):
        configure(self.room, dict(TOPICS_SETTINGS))
        croupier("topics", self.room)
        configure(self.room, {"local.retention.ms": "1"})  # in place of the manual's week
        ends = offsets(self.room, OffsetSpec.LATEST)
        wait_until(lambda: time.sleep(0.2) or offsets(self.room, OffsetSpec.EARLIEST_LOCAL) == ends)
        assert all(ends)
        assert len(self.segments()) >= 2 * PARTITIONS
        assert len([index for index in self.segments(kind="txnindex") if index.stat().st_size]) >= PARTITIONS
        configure(self.room, dict(TOPICS_SETTINGS))  # New entries stay on the broker.

    def check_services(self, records):
        projector = self.processes.start("serve", "projector", *flags(self.room))
        keys = key_files.load(self.keys, key_files.KeyRole.AUDITOR)
        with closing(self.room.open()) as log, closing(Auditor(log, self.folder / "state", keys)) as auditor:
            wait_until(auditor.work)
            result, _ = auditor.judge()
        assert (result.entries, result.failures) == (len(records), [])
        wait_until(lambda: "projecting partitions" in projector.output, explain=self.processes.output)
        with closing(Database(self.room, None)) as database:
            wait_until(lambda: entry_count(database) == len(records), explain=self.processes.output)
        projector.kill()

        lose_checkpoints(self.room)
        with live_room(self.room, self.keys) as live:
            assert live.hands_in_play()["t1"].started == self.hand.started
            act(live)
            # Every partition gets a new entry, as in a room that is in play.
            tables = {live.log.partition_of(f"u{n}"): f"u{n}" for n in range(200)}.values()
            live.send(*({"type": "open_table", "table": each, "seats": 2, "game": GAME} for each in tables))

    def check_an_outage(self, monkeypatch):
        with closing(self.room.open()) as log:
            records = records_of(log)
            for segment in self.segments():
                segment.rename(segment.with_suffix(".away"))
            with monkeypatch.context() as patched:
                patched.setattr(reading, "REFUSED_SECONDS", 0.2)
                assert error_from(*self.audit, status=1).endswith("check the remote store")
                with live_room(self.room, self.keys) as live:  # Its checkpoints are enough.
                    act(live)
                    new = len(live.entries)
                lose_checkpoints(self.room)
                with pytest.raises(UnavailableError, match="remote store"), live_room(self.room, self.keys):
                    pass

            Timer(0.5, self.end_outage).start()  # A reader outlasts a short outage.
            assert len(records_of(log)) == len(records) + new

    def end_outage(self):
        for segment in self.segments(kind="away"):
            segment.rename(segment.with_suffix(".log"))

    def check_a_segment_that_is_cut_short(self):
        segment = max(self.segments(), key=lambda each: (each.name.startswith("0" * 20), each.stat().st_size))
        whole = segment.read_bytes()
        segment.write_bytes(whole[: len(whole) // 2])
        projector = self.start_projector("cut")
        assert re.search(r"FAILED .* has lost offsets [1-9]", croupier(*self.audit, status=1).stdout)
        assert "has lost offsets" in error_from("archive", self.folder / "cut", self.room, status=1)
        assert projector.wait() == 1
        assert re.search("has lost offsets [1-9]", projector.output)
        segment.write_bytes(whole)
        croupier(*self.audit)

    def check_turning_tiering_off(self):
        configure(self.room, {"remote.storage.enable": "false", "remote.log.delete.on.disable": "true"})
        wait_until(lambda: time.sleep(0.2) or all(offsets(self.room, OffsetSpec.EARLIEST)))
        assert "remote.log.delete.on.disable=true and needs false" in error_from("topics", self.room)
        configure(self.room, {"remote.log.delete.on.disable": "false"})
        wait_until(lambda: opens(self.room))

        lost = "of the events topic has lost offsets 0 to"
        projector = self.start_projector("partial")
        assert croupier("topics", self.room).stderr.count(lost) == PARTITIONS
        assert lost in croupier("doctor", self.room, "--keys", self.keys, status=1).stdout
        assert croupier(*self.audit, status=1).stdout.count(lost) == PARTITIONS
        for verb in (["archive", self.folder / "partial"], ["export"], ["rebuild"]):
            assert lost in croupier(*verb, self.room, status=1).stderr
        with pytest.raises(MissingEntriesError), live_room(self.room, self.keys):
            pass
        assert projector.wait() == 1
        assert lost in projector.output
