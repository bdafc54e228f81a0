"""`python -m benchmarks.storage_worker JOB FOLDER URL ARGUMENT...`: one job of `storage`, in its own process.

It prints its figures as JSON. The release's environment runs it too.
"""

import json
import sys
import time
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.workload import TABLES
from croupier.log.location import Location
from croupier.log.records import Topic
from croupier.processes import tune_gc
from croupier.projector.direct import BATCH_OBJECTS
from croupier.views.projection import Projection
from croupier.views.queries.audit import audit_log
from croupier.views.queries.entries import hand_entries
from croupier.views.queries.hands import find_hand, find_hands
from croupier.views.queries.leaderboards import cash_leaderboard
from croupier.views.queries.ledger import ledger
from croupier.views.queries.periods import ALL_TIME
from croupier.views.queries.players import statistics, winnings
from croupier.views.queries.tables import fold_table, lobby, state_of
from croupier.views.store.database import Database

WAITING = "waiting for a turn\n"
_ENTRIES_A_TURN = 2_000


def project(location, database, batch_entries, end):
    """From the database's position to the offset `end`. Reading the log is not timed.

    Before each turn it prints `WAITING`, and reads a line.
    """
    projection, seconds, cpu_seconds, count = Projection(database), 0, 0, 0
    start = projection.next_offset(0)
    with closing(location.open(read_only=True)) as log:
        records = islice(log.read(Topic.EVENTS, {0: start}), end - start)
        while batch := list(islice(records, batch_entries)):
            if count % _ENTRIES_A_TURN == 0:
                print(WAITING, end="", flush=True)
                input()
            began, cpu_began = time.perf_counter(), time.process_time()
            count += projection.apply(batch)
            seconds += time.perf_counter() - began
            cpu_seconds += time.process_time() - cpu_began
    return {"entries_a_second": count / seconds, "cpu_us": 1e6 * cpu_seconds / count}


def _player_page(database, table):
    player = f"{table}-p1"
    return statistics(database, player) and winnings(database, player) and find_hands(database, player=player)


PAGES = {
    "the lobby": lambda database, table: lobby(database).rows,
    "a table": lambda database, table: state_of(database, fold_table(database, table)),
    "the list of hands": lambda database, table: find_hands(database).rows,
    "a hand": lambda database, table: find_hand(database, table, 1) and hand_entries(database, table, 1),
    "a player": _player_page,
    "a leaderboard": lambda database, table: cash_leaderboard(database).rows,
    "the ledger": lambda database, table: ledger(database, ALL_TIME),
    "the audit log": lambda database, table: audit_log(database).rows,
    "a table's audit log": lambda database, table: audit_log(database, stream=table).rows,
    "a player's audit log": lambda database, table: audit_log(database, player=f"{table}-p1").rows,
}


def pages(location, database, samples):
    """The median time of each page's queries, in ms."""
    chance, times = Random(1), {name: [] for name in PAGES}
    for _ in range(samples):
        for name, page in PAGES.items():
            began = time.perf_counter()
            if not page(database, chance.choice(TABLES)):
                raise ValueError(f"{name} is empty")
            times[name].append(1000 * (time.perf_counter() - began))
    return {name: median(each) for name, each in times.items()}


def main(job, folder, url, *numbers):
    tune_gc(BATCH_OBJECTS)
    location = Location(Path(folder))
    with closing(Database(location, url)) as database:
        print(json.dumps({"project": project, "pages": pages}[job](location, database, *map(int, numbers))))


if __name__ == "__main__":
    main(*sys.argv[1:])
