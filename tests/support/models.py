"""Read models for tests: filling them, and everything that they say, to compare one with another."""

from contextlib import closing

from sqlalchemy import func, select

from croupier.contract.entries import read_entry
from croupier.log.records import Record, Topic, Write
from croupier.views.queries.leaderboards import boards, cash_leaderboard, tournament_leaderboard
from croupier.views.queries.paging import every_row
from croupier.views.store import schema

_DEPEND_ON_BATCHES = {"positions", "rebuilds", "players", "tallies", "streams"}


def as_records(values):
    """Entries' bytes, as the one partition of a log."""
    return [
        Record(0, offset, read_entry(value).stream.encode(), value, 0) for offset, value in enumerate(values)
    ]


def records_of(log):
    return list(log.read(Topic.EVENTS, dict.fromkeys(range(log.partitions), 0)))


def publish(log, records):
    log.append([Write(Topic.EVENTS, log.partition_of(r.key.decode()), r.key, r.value) for r in records])


def entry_count(database):
    with database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(schema.entries))


def contents(database):
    """Every row and every leaderboard, but for where in the log each entry lies."""
    found = {}
    with database.reading() as connection:
        for name, table in schema.metadata.tables.items():
            if name not in _DEPEND_ON_BATCHES:
                columns = [column for column in table.c if column.name not in ("partition", "offset")]
                with closing(connection.execute(select(*columns).order_by(*table.primary_key))) as rows:
                    found[name] = [tuple(row) for row in rows]
    for board in boards(database):
        scope = {"currency": board.currency, "label": board.label}
        if board.play == "tournament":
            found[board] = list(every_row(tournament_leaderboard, database, **scope))
        else:
            scope |= {"stakes": board.stakes, "imported": board.play == "imported"}
            found[board] = list(every_row(cash_leaderboard, database, **scope))
    return found
