"""How `room/` and `archive/` were made: `python -m tests.format_1.written_by FOLDER`."""

import sqlite3
import sys
import threading
from contextlib import closing
from pathlib import Path
from random import Random

from croupier.bots.crowd import Crowd
from croupier.bots.live import play
from croupier.bots.plan import Plan
from croupier.log.location import Location
from tests.support.command_line import croupier
from tests.support.live_room import live_room
from tests.support.playing import repeating


def write(folder):
    location, keys = Location(folder / "room"), folder / "room" / "keys"
    croupier("keys", "--keys", keys)
    with live_room(location, keys) as room, repeating(room.work):
        plan = Plan(tables=4, players=3, hands=2, entrants=5, tournament={"chips": 300, "seats": 3})
        play(room.log, Crowd(plan, Random(1)), threading.Event())
    with live_room(location, keys) as room:
        room.open().fold_round()
    for step in ("--stage", "--activate"):
        croupier("keys", "--keys", keys, step)
    with live_room(location, keys) as room:
        room.act("call", *room.hands_in_play())
    croupier("archive", folder / "archive", location)
    croupier("rebuild", location)
    for file in location.data.glob("*.sqlite"):
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("VACUUM")
    for lock in folder.rglob("*lock"):
        lock.unlink()


if __name__ == "__main__":
    write(Path(sys.argv[1]))
