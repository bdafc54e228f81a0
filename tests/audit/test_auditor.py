"""An auditor that follows a log, and is replaced again and again, finds just what one whole audit does."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from croupier.audit import blocks, partition, period, redecide, report, run, state
from croupier.audit.across import add_details
from croupier.audit.state import StartedOverError
from croupier.auditor import service
from croupier.auditor.auditor import Auditor
from croupier.errors import SettingError
from croupier.log.location import Location
from croupier.log.memory import MemoryLog
from croupier.log.records import Topic, Write
from croupier.proof import key_files
from croupier.proof.keys import Keys
from croupier.service.health import Health
from croupier.service.settings import Settings
from deploy.local_room.waiting import wait_until
from tests.audit.test_bias import aces_for_ana, fold, rig  # noqa: F401
from tests.audit.test_dishonest_dealer import rotated
from tests.support.auditing import audited
from tests.support.backups import back_up, location_of, restore_into
from tests.support.command_line import croupier, error_from
from tests.support.forging import OPERATOR, Forgery, HonestRoom, entry_bytes, log_of, public_only
from tests.support.whole_room import WholeRoom

TESTS = Path(__file__).parents[1]


def look(log, folder, keys, address="here"):
    """The report of a new auditor, once it is level with the log."""
    for _ in range(2):
        with closing(Auditor(log, folder, keys, address=address)) as auditor:
            try:
                wait_until(auditor.work)
            except StartedOverError:
                continue
            result, _ = auditor.judge()
            add_details(auditor._state, result)
            return as_report(result)
    raise AssertionError("it starts over for ever")


def as_report(result):
    found = json.loads("".join(report.json_lines(result)))
    found["unchecked"].pop("new_streams", None)
    return found


def places(found):
    return [(failure["stream"], failure["seq"], failure["check"]) for failure in found["failures"]]


def follow(log, folder, keys, step=3):
    """The log is written again, a few records at a time, and a new auditor looks after each step."""
    records = list(log.read(Topic.EVENTS, dict.fromkeys(range(log.partitions), 0)))
    growing = MemoryLog(log.partitions)
    for start in range(0, len(records), step):
        growing.append([Write(Topic.EVENTS, r.partition, r.key, r.value) for r in records[start:][:step]])
        found = look(growing, folder, keys)
    return found


@pytest.mark.parametrize("release", ["format_1", "rules_2"])
def test_what_a_release_stored_audits_clean(release, tmp_path):
    room = Location(shutil.copytree(TESTS / release / "room", tmp_path / "room"))
    keys = key_files.load(room.data / "keys", key_files.KeyRole.AUDITOR)
    with closing(room.open()) as log:
        found = follow(log, tmp_path / "state", keys, step=11)
        assert found["ok"]
        assert found == as_report(audited(log, keys))


def test_exclusions_tournaments_and_a_restore_raise_no_alarm_on_the_way(tmp_path):
    room = WholeRoom()

    def check():
        found = look(room.log, tmp_path / "state", room.keys)
        assert found["ok"], found["failures"]
        assert found == as_report(audited(room.log, room.keys))

    room.table("t1")
    room.tournament("m1", "di ed flo")
    for step in (
        lambda: room.do("start_tournament", tournament="m1"),
        lambda: room.wait(5),
        lambda: room.operate("exclude_player", player="ana"),
        lambda: room.finish_hand("t1"),
        lambda: room.operate("begin_maintenance"),
        lambda: room.finish_hand("m1~1"),
        lambda: room.operate("end_maintenance"),
        lambda: restore_into(room, back_up(room.log, tmp_path / "archive"), partitions=2),
        room.restart,
        room.settle,
        lambda: room.operate("confirm_restore"),
        lambda: room.wait(5),
    ):
        step()
        check()


def test_a_rigged_dealer_is_found_at_the_hand_at_which_a_whole_audit_finds_it(rig, tmp_path):  # noqa: F811
    rig(aces_for_ana)
    stage, verdicts = HonestRoom().seat(auto_start=False), []
    for _ in range(8):
        fold(stage, 1)
        found = look(stage.log, tmp_path, stage.keys)
        assert set(places(found)) == set(places(as_report(audited(stage.log, stage.keys))))
        verdicts.append(found["ok"])
    assert (verdicts[0], verdicts[-1]) == (True, False)


def test_a_message_is_unsent_only_once_its_sender_has_been_read_after_it(tmp_path):
    room, name = WholeRoom(partitions=2), "m1"
    room.tournament(name)
    room.do("start_tournament", tournament=name)
    at_the_table = [record for record in entry_bytes(room.log) if json.loads(record)["stream"] != name]
    log = log_of(at_the_table, MemoryLog(2))
    with closing(Auditor(log, tmp_path, room.keys)) as auditor:
        auditor.work()
        assert auditor.judge()[0].failures == []
        (failure, *_) = wait_until(lambda: auditor.work() and auditor.judge()[0].failures, 5)
    assert (failure.stream, failure.check) == (f"{name}~1", "messages")


def test_an_archive_that_lacks_a_message_on_its_way_passes_however_often_it_is_read(tmp_path):
    room = WholeRoom(partitions=2)
    room.tournament("m1")
    room.do("start_tournament", tournament="m1")
    at_the_table = [record for record in entry_bytes(room.log) if json.loads(record)["stream"] != "m1"]
    folder = back_up(log_of(at_the_table, MemoryLog(2, lambda: room.now_ms)), tmp_path / "archive")
    manifest = json.loads((folder / "archive.json").read_text())
    (folder / "archive.json").write_text(json.dumps(manifest | {"dealers_stopped": False}))
    for _ in range(2):
        with run.audit(run.Source(None, folder), run.Scope(room.keys), folder=tmp_path / "state") as result:
            assert (result.failures, result.unchecked["messages"] > 0) == ([], True)


def test_a_command_that_is_applied_twice_is_found_across_a_restart(tmp_path, monkeypatch):
    monkeypatch.setattr(redecide, "MAX_IDS_IN_MEMORY", 0)
    stage = HonestRoom().seat(auto_start=False)
    forgery = Forgery(stage.records)
    forgery.entries[3]["command"] = forgery.entries[3]["request"]["id"] = "c2"
    (failure,) = follow(forgery.chained(stage.keys), tmp_path, stage.keys, step=1)["failures"]
    assert failure["difference"] == "the command c2 was answered at entry 2 already"


def test_a_cut_tail_is_found_and_passes_when_the_entries_are_back(tmp_path):
    stage = HonestRoom().seat().play(2)
    assert look(stage.log, tmp_path, stage.keys)["ok"]
    cut = log_of(stage.records[:-3])
    assert places(look(cut, tmp_path, stage.keys)) == [("t1", len(stage.records) - 2, "chain")]
    assert look(stage.log, tmp_path, stage.keys)["ok"]


def test_a_closed_table_that_is_rewritten_with_the_signing_key_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_OFFSETS", 6)
    stage = HonestRoom().seat("t0", auto_start=False)
    stage.send("close_table", table="t0", **OPERATOR)
    stage.seat().play(1)
    assert look(stage.log, tmp_path, stage.keys)["ok"]
    forgery = Forgery(stage.records)
    forgery.entries[0]["fingerprint"] = forgery.entries[1]["fingerprint"]
    rewritten = forgery.chained(stage.keys)
    assert audited(rewritten, stage.keys).failures == []
    assert entry_bytes(rewritten)[-1] == stage.records[-1]
    found = wait_until(lambda: places(look(rewritten, tmp_path, stage.keys)), 5)
    assert found == [("t0", 5, "chain")]


@pytest.mark.parametrize("change", ["keys", "release"])
def test_a_rewritten_history_stays_a_failure_when_the_audit_begins_again(change, tmp_path, monkeypatch):
    stage = HonestRoom().seat().play(1)
    assert look(stage.log, tmp_path, stage.keys)["ok"]
    rewritten, keys = HonestRoom(seed=2, keys=stage.keys).seat().play(3).log, stage.keys
    found = places(look(rewritten, tmp_path, keys))
    assert found == [("t1", len(stage.records), "chain")]
    if change == "keys":
        keys = keys.staged()
    else:
        monkeypatch.setattr(state, "version", lambda name: "9.0.0")
    assert places(look(rewritten, tmp_path, keys)) == found


def test_a_signing_keys_last_valid_time_holds_for_entries_that_were_audited_before(tmp_path):
    stage = HonestRoom().seat().play(1)
    assert look(stage.log, tmp_path, stage.keys)["ok"]
    stolen = rotated(stage.keys, "2000-01-01T00:00:00.000Z")
    found = look(stage.log, tmp_path, stolen)
    assert found["failures"]
    assert found == as_report(audited(stage.log, stolen))
    later = replace(stolen.public, valid_until={stolen.public.first: "2100-01-01T00:00:00.000Z"})
    assert look(stage.log, tmp_path, replace(stolen, public=later))["ok"]


def test_a_state_refuses_another_room_and_follows_its_own_into_a_restore(tmp_path):
    room, folder = WholeRoom(partitions=4), tmp_path / "state"
    for number in range(6):
        room.table(f"t{number}")
    before = look(room.log, folder, room.keys)
    for other in (HonestRoom().seat().log, MemoryLog(4)):
        with pytest.raises(SettingError, match="the audit of here, and there is not that room"):
            look(other, folder, room.keys, "there")
    assert look(room.log, folder, room.keys) == before
    restore_into(room, back_up(room.log, tmp_path / "archive"), partitions=3)
    assert look(room.log, folder, room.keys, "there")["ok"]


def test_a_state_refuses_an_archive_that_it_has_gone_beyond(embedded_room, tmp_path):
    stage, kept = HonestRoom().seat().play(1), ("--state", tmp_path / "state")
    key_files.save(stage.keys, embedded_room.data / "keys")
    old = stage.records
    log_of(old, embedded_room.open()).close()
    croupier("archive", tmp_path / "vault", embedded_room)
    croupier("audit", embedded_room, *kept)
    croupier("audit", embedded_room, *kept, "--archive", tmp_path / "vault")
    log_of(stage.play(1).records[len(old) :], embedded_room.open()).close()
    croupier("audit", embedded_room, *kept)
    assert "beyond the archive" in error_from("audit", embedded_room, *kept, "--archive", tmp_path / "vault")


def test_a_running_auditor_outlasts_a_fault_that_would_stop_its_start(embedded_room, monkeypatch, caplog):
    monkeypatch.setattr(service, "tune_gc", lambda: None)
    caplog.set_level("INFO")
    stage, health, keys = HonestRoom().seat(), Health(), embedded_room.data / "keys"
    key_files.save(stage.keys, keys)
    log_of(stage.records, embedded_room.open()).close()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(service.serve, Settings(embedded_room), health)
        try:
            wait_until(lambda: health.ready, 10)
            away = keys.rename(keys.with_name("away"))
            wait_until(lambda: not health.ready, 10)
            away.rename(keys)
            wait_until(lambda: health.ready, 10)
        finally:
            health.stop.set()
    running.result()
    assert caplog.text.count("auditing partitions 0") == 1


def test_auditors_share_the_partitions_and_take_over_from_one_that_ends(tmp_path):
    room = WholeRoom(partitions=4)
    for number in range(8):
        room.table(f"t{number}")
    first, second = (Auditor(room.log, tmp_path, room.keys) for _ in range(2))
    for auditor in (first, second, first, second):
        auditor.work()
    assert (len(first.share.held), len(second.share.held)) == (2, 2)
    room.wait(5)
    assert [first.work(), second.work()] == [True, True]
    assert first.judge()[0].entries == len(room.entries)
    first.close()
    room.finish_hand("t0")
    with closing(second):
        second.work()
        result, until_ms = second.judge()
        assert (len(second.share.held), result.entries, result.failures) == (4, len(room.entries), [])
    assert until_ms


def test_more_keys_audit_the_past_again_and_wrong_keys_leave_no_failure_behind(tmp_path):
    stage = HonestRoom().seat().play(2)
    assert look(stage.log, tmp_path, public_only(Keys.generate()))["verdict"] == "Failed"
    assert look(stage.log, tmp_path, public_only(stage.keys))["verdict"] == "Partly verified"
    assert look(stage.log, tmp_path, stage.keys) == as_report(audited(stage.log, stage.keys))


def test_closed_streams_leave_memory_and_their_chains_go_on(monkeypatch):
    monkeypatch.setattr(partition, "MOST_UNSAVED_STREAMS", 3)
    stage, add, held = HonestRoom(), partition.PartitionAudit.add, []
    for number in range(20):
        stage.seat(f"t{number}", auto_start=False).send("close_table", table=f"t{number}", **OPERATOR)
    stage.send("leave", table="t0", player="ana")
    monkeypatch.setattr(
        partition.PartitionAudit,
        "add",
        lambda audit, record: (add(audit, record), held.append(len(audit._audits))),
    )
    result = audited(stage.log, stage.keys)
    assert (result.failures, len(result.streams), result.streams["t0"].seq) == ([], 20, 6)
    assert max(held) <= 4


@pytest.fixture
def checked(monkeypatch):
    """The records that reach a stream's audit."""
    records, check = [], partition.PartitionAudit._audit_record
    monkeypatch.setattr(
        partition.PartitionAudit,
        "_audit_record",
        lambda *given: (records.append(given[1].value), check(*given)),
    )
    return records


def test_a_nightly_audit_checks_only_what_is_new_and_reports_on_all(embedded_room, tmp_path, checked):
    stage = HonestRoom().seat().play(2)
    key_files.save(stage.keys, embedded_room.data / "keys")
    old, nightly = stage.records, ("audit", embedded_room, "--json", "--state", tmp_path / "state")
    log_of(old, embedded_room.open()).close()
    croupier(*nightly)
    new = stage.play(1).records[len(old) :]
    log_of(new, embedded_room.open()).close()
    checked.clear()
    found = json.loads(croupier(*nightly).stdout)
    assert checked == new
    assert found == as_report(audited(stage.log, stage.keys))
    assert "covers the whole room" in error_from(*nightly, "--table", "t1")


def test_a_period_reads_only_the_streams_that_have_entries_in_it(monkeypatch, checked):
    monkeypatch.setattr(period, "_STEP", 2)
    room = WholeRoom(partitions=1)
    room.table("old", auto_start=False)
    room.table("t1", auto_start=False)
    room.wait(600)
    since = run.timestamp(room.now_ms)
    room.do("start_hand", table="t1")
    room.finish_hand("t1")
    source = location_of(room.log)
    with run.audit(source, run.Scope(room.keys, since=since)) as result:
        assert (list(result.streams), result.hands, result.failures) == (["t1"], 1, [])
    checked.clear()
    with run.audit(source, run.Scope(room.keys, since=run.timestamp(room.now_ms + 1))) as result:
        assert (checked, result.verdict.ok) == ([], True)
