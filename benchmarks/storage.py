"""Bytes in Kafka and PostgreSQL, and the speed of the projector, pages and an export, beside the release.

**Kafka.** The figure is the growth of the events topic's segments over 6 s of the workload, with commit
markers. Kafka compresses each batch by itself, and a batch holds one partition's entries of one commit. So
a busier partition takes fewer bytes for each command, and a quiet one more. The same load is therefore
played twice: on all 16 partitions, as a room's only dealer has them, and on 3, as one of six dealers has.

A quarter of the bytes needs about 16 entries in a batch. To wait for those on 16 partitions would delay each
answer by up to a quarter of a second. The brokers compress, and not the dealer, because a topic's setting
covers every writer.

**PostgreSQL.** Both releases project the same log in batches of 100 entries, as a live projector would.
The size is that of the tables and their indexes, dead rows included. Between 10 and 20 MB of Croupier's
size is the newest entries of the 256 tables, and does not grow. Batches of 4,000 stand for a projector
that is catching up. The two projectors take turns of a few thousand entries, so that a change in the
machine's speed meets both.

**Pages.** Each page's queries are timed at the larger size, without HTTP. The figure is the best of six
rounds' medians of 15.

**The export** is of a player who has the same hands at both sizes. Both releases must write the same
bytes.
"""

import json
import subprocess
import sys
from contextlib import closing
from subprocess import PIPE

import psycopg

from benchmarks.bench_room import PARTITIONS, Bench
from benchmarks.contenders import serving
from benchmarks.contest import Contest, release_python, size
from benchmarks.memory_dealer import MemoryDealer
from benchmarks.rows import aim, number, report
from benchmarks.storage_worker import WAITING
from benchmarks.workload import TABLES, Workload
from croupier.log.records import Topic, Write, partition_of
from deploy.local_room.postgres import Postgres
from deploy.local_room.rooms import admin_of

NAMES = OURS, RELEASE = "Croupier", "the release"
LOAD, SECONDS = size((1_000, 6), tiny=(200, 1))
ONE_DEALERS_SHARE = 3
SMALL, LARGE = size((9_000, 90_000), tiny=(8_000, 10_000))
LIVE_BATCH, FULL_BATCH = 100, 4_000
CATCH_UP_ENTRIES = size(20_000, tiny=2_000)
SAMPLES, ROUNDS = size((15, 6), tiny=(2, 1))

_MEASURING = """
import resource, subprocess, sys
from benchmarks.contest import megabytes
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print("used", usage.ru_utime + usage.ru_stime, megabytes(usage))
"""


def python(name):
    return sys.executable if name == OURS else release_python()


def compare(measures, unit, figures, **limit):
    ours, theirs = figures[OURS], figures[RELEASE]
    result = f"{number(ours)} {unit} against {number(theirs)}: {ours / theirs:.2f} times"
    report(f"{measures}: {OURS} against {RELEASE}", result, aim(ours / theirs, **limit))


def measured(command):
    """Starts it by way of a small process, since a child of this one would inherit our own peak memory."""
    return subprocess.Popen([sys.executable, "-c", _MEASURING, *command], bufsize=0, stdin=PIPE, stdout=PIPE)


def finish(process):
    """The rest of its output, its processor time and its peak memory."""
    output, _, used = process.communicate()[0].rpartition(b"used")
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args[3:])
    return output, *map(float, used.split())


def events_bytes(room):
    with admin_of(room) as admin:
        (broker,) = admin.describe_log_dirs([room.topic(Topic.EVENTS)])
    topics = [topic for folder in broker["log_dirs"] for topic in folder["topics"]]
    return sum(partition["partition_size"] for topic in topics for partition in topic["partitions"])


def kafka(bench):
    for partitions in (PARTITIONS, ONE_DEALERS_SHARE):
        tables = [name for name in TABLES if partition_of(name.encode(), PARTITIONS) < partitions]
        found = {name: growth_of_events(bench, name, tables) for name in NAMES}
        load = f"{LOAD:,} commands/s on {partitions} partitions"
        measures = f"the events topic at {load}, {found[OURS][1]:.1f} entries a batch"
        compare(measures, "bytes a command", {name: found[name][0] for name in NAMES}, most=0.25)


def growth_of_events(bench, name, tables):
    """The bytes for each command, and the entries in each batch."""
    with serving(bench, name, Workload(tables)) as (backend, room, _):
        backend.play(LOAD, 1)
        before, answered = events_bytes(room), len(backend.answers)
        backend.play(LOAD, SECONDS)
        growth = events_bytes(room) - before
    batches = {(partition_of(each.key, PARTITIONS), each.appended_ms) for each in backend.answers[answered:]}
    return growth / (LOAD * SECONDS), LOAD * SECONDS / len(batches)


class Room:
    """An embedded log that grows, and a database on PostgreSQL for each contender."""

    def __init__(self, bench, server):
        self.location = bench.enter_context(bench.embedded_room())
        self.urls = {name: server.new_database() for name in NAMES}
        self.entries = self.hands = self._commands = 0
        self._workload, self._dealer = Workload(), MemoryDealer()
        self._dealer.play(self._workload.opening)

    def grow(self, commands):
        """The first table plays only at first, so its players have the same hands at each size."""
        play = self._workload.take(commands - self._commands)
        play = [each for each in play if not self._commands or each.table != TABLES[0]]
        self._dealer.play(play)
        new, self._dealer.entries = self._dealer.entries, []
        with closing(self.location.open()) as log:
            log.append([Write(Topic.EVENTS, 0, json.loads(each)["stream"].encode(), each) for each in new])
        self.entries += len(new)
        self.hands += sum(each.ends_hand for each in play)
        self._commands = commands

    def _job(self, name, job, url, *numbers):
        arguments = job, self.location.data, url, *numbers
        return [python(name), "-m", "benchmarks.storage_worker", *map(str, arguments)]

    def pages(self, name):
        return json.loads(subprocess.check_output(self._job(name, "pages", self.urls[name], SAMPLES)))

    def project(self, urls, batch_entries, end):
        """Each contender's figures. Only one contender works at a time."""
        workers = {
            name: measured(self._job(name, "project", url, batch_entries, end)) for name, url in urls.items()
        }
        said = {name: worker.stdout.readline() for name, worker in workers.items()}
        while waiting := [name for name in workers if said[name] == WAITING.encode()]:
            for name in waiting:
                workers[name].stdin.write(b"\n")
                said[name] = workers[name].stdout.readline()
        peaks = {name: finish(worker)[2] for name, worker in workers.items()}
        return {name: json.loads(said[name]) | {"megabytes": peaks[name]} for name in workers}

    def database_bytes(self, name):
        """Of its tables and their indexes as they stand, dead rows included."""
        with psycopg.connect(self.urls[name], autocommit=True) as connection:
            tables = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
            total = int(connection.execute(tables).fetchone()[0])
            connection.execute("ANALYZE")
        return total

    def export(self, name):
        """Its output, processor time and peak memory."""
        command = [python(name), "-m", "croupier", "export", "--player", f"{TABLES[0]}-p1"]
        command += ["--data", self.location.data, *(["--database", self.urls[name]] if name == OURS else [])]
        return finish(measured(command))


def measure_at(room, commands):
    """Returns each contender's bytes, and the export's seconds."""
    room.grow(commands)
    at = f"at {room.hands:,} hands"
    live = room.project(room.urls, LIVE_BATCH, room.entries)
    for measures, unit, key, limit in (
        (f"the projector in batches of {LIVE_BATCH}", "entries/s", "entries_a_second", {"least": 0.9}),
        ("the projector's processor time", "µs an entry", "cpu_us", {}),
        ("the projector's memory", "MB", "megabytes", {}),
    ):
        compare(f"{measures} {at}", unit, {name: live[name][key] for name in NAMES}, **limit)
    stored = {name: room.database_bytes(name) for name in NAMES}
    compare(f"PostgreSQL {at}", "MB", {name: stored[name] / 1e6 for name in NAMES})

    exports = {name: room.export(name) for name in NAMES}
    if not exports[OURS][0] or exports[OURS][0] != exports[RELEASE][0]:
        raise ValueError("the two exports are empty, or differ")
    compare(f"the processor time of `export --player` {at}", "s", {name: exports[name][1] for name in NAMES})
    compare(f"the export's memory {at}", "MB", {name: exports[name][2] for name in NAMES})
    return stored, exports[OURS][1]


def postgres(bench):
    server = bench.enter_context(Postgres())
    room = Room(bench, server)
    (small, small_seconds), hands = measure_at(room, SMALL), room.hands
    large, large_seconds = measure_at(room, LARGE)
    growth = {name: (large[name] - small[name]) / 1e3 / (room.hands - hands) for name in NAMES}
    compare("PostgreSQL's growth between those sizes", "kB a hand", growth, most=0.25)
    ratio = large_seconds / small_seconds
    report(
        "`export --player` at the larger size, against the smaller",
        f"{ratio:.2f} times",
        aim(ratio, most=1.2),
    )

    rounds = [{name: room.pages(name) for name in NAMES} for _ in range(ROUNDS)]
    for page in rounds[0][OURS]:
        best = {name: min(each[name][page] for each in rounds) for name in NAMES}
        compare(f"the queries of {page}", "ms", best, most=1.1)

    databases = ({name: server.new_database() for name in NAMES} for _ in range(ROUNDS))
    catch_ups = [room.project(urls, FULL_BATCH, CATCH_UP_ENTRIES) for urls in databases]
    contenders = {
        name: iter([each[name]["entries_a_second"] for each in catch_ups]).__next__ for name in NAMES
    }
    contest = Contest(f"the projector in batches of {FULL_BATCH:,}", "entries/s", contenders, ROUNDS)
    contest.ratio(*NAMES, least=0.9)


def main():
    for part in (kafka, postgres):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with Bench() as bench:
                part(bench)


if __name__ == "__main__":
    main()
