"""The programs that answer a room's commands, each started on a fresh room with its tables open.

- **The release** is 0.2.0, installed from git with its own constraints. `RELEASE_VENV=FOLDER` names an
  environment that has it already, with its source in `FOLDER/source`. Its dealer's events topic is
  uncompressed, as the release makes it, so only Croupier pays for compression.
- **Quix with PokerKit** is what a user would build instead: an exactly-once Quix Streams application that
  commits every 100 ms. It stores each hand's deck and actions, and keeps PokerKit's state as a cache. It
  runs no timers, keeps no command ids, and seals and signs nothing.
- **The Quix counter** is a ceiling: the same application, which only counts each table's commands.
- **The echo** is a ceiling: a bare confluent-kafka loop that copies commands to events, in one transaction
  a poll.
- **Croupier embedded** is the dealer on its SQLite log, synced to disk.
"""

import subprocess
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from confluent_kafka.admin import AdminClient, AlterConfigOpType, ConfigEntry, ConfigResource

from benchmarks.backend import Backend, embedded_ends, kafka_ends
from benchmarks.contest import peer, release_python, size
from benchmarks.workload import Workload, check_played
from croupier.log.records import Topic
from deploy.local_room.processes import start_dealer
from deploy.local_room.rooms import flags


class Contender(NamedTuple):
    start: Callable
    plays_poker: bool = True
    on_kafka: bool = True


def _stop_compressing(room):
    """As the release's `croupier topics` leaves the topic."""
    unset = ConfigEntry("compression.type", None, incremental_operation=AlterConfigOpType.DELETE)
    topic = ConfigResource("topic", room.topic(Topic.EVENTS), incremental_configs=[unset])
    admin = AdminClient({"bootstrap.servers": room.kafka})
    admin.incremental_alter_configs([topic])[topic].result()


def _start_release(processes, room):
    _stop_compressing(room)
    croupier, keys = [release_python(), "-m", "croupier"], processes.folder / "release-keys"
    if not keys.exists():
        subprocess.run([*croupier, "keys", "--keys", keys], check=True, stdout=subprocess.DEVNULL)
    return processes.start("serve", "dealer", "--keys", keys, *flags(room), program=croupier)


def _start_peer(script, processes, room):
    return processes.start(room.kafka, room.prefix, program=peer(script))


CONTENDERS = {
    "Croupier": Contender(start_dealer),
    "Croupier embedded": Contender(start_dealer, on_kafka=False),
    "the release": Contender(_start_release),
    "Quix with PokerKit": Contender(partial(_start_peer, "quix_pokerkit.py")),
    "the Quix counter": Contender(partial(_start_peer, "quix_counter.py"), plays_poker=False),
    "the echo": Contender(partial(_start_peer, "echo.py"), plays_poker=False),
}


@contextmanager
def serving(bench, name, workload=None):
    """Yields a backend, the room and the contender's process. Afterwards it checks that the work was done."""
    contender, workload = CONTENDERS[name], workload or Workload()
    new_room, ends = (
        (bench.kafka_room, kafka_ends) if contender.on_kafka else (bench.embedded_room, embedded_ends)
    )
    with new_room() as room, ends(room) as (send, read):
        worker = contender.start(bench.processes, room)
        try:
            backend = Backend(workload, send, read, worker)
            backend.send(workload.opening)
            backend.wait_for_answers()
            yield backend, room, worker
        finally:
            worker.kill()
    if contender.plays_poker:
        check_played(backend.sent, [answer.value for answer in backend.answers])


def warm_up(bench):
    """Has Java compile the broker's busy code before anyone is timed."""
    with serving(bench, "the echo") as (backend, _, _):
        backend.play(size(5_000, tiny=100), size(8, tiny=1))
