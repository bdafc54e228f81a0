"""The versions of the read models that one database holds side by side.

No table is ever migrated. A release with a new `schema.VERSION` creates its own tables, and folds the log
into them from the first entry. Meanwhile the services of the earlier release go on using the earlier tables.
The new tables count as *catching up* until they are level with the log.
"""

import re
from collections import defaultdict

from sqlalchemy import Connection, column, exists, inspect, or_, select, table, text, union_all

from croupier.errors import SettingError
from croupier.log.records import now_ms
from croupier.views.store import schema

_NUMBERED = re.compile(r"croupier_(\d+)_\w+")

_MIGRATION_TABLE = "croupier_version"
"""Where Croupier 0.1.0 and 0.2.0 noted their migrations. Their tables, version 1, have no prefix."""
_VERSION_1 = {
    *("positions", "rebuilds", "entries", "mentions", "streams", "seats", "hands", "results", "players"),
    *("player_quarters", "flows", "ledger_quarters", "player_ledger_quarters", "entrants", "placings"),
    *("exclusions", "maintenance", "boards", "tallies"),
}
"""Not `revocations`, which the log cannot make again."""
_HOLD_ENTRIES = ("recent_entries", "blocks")


def has_tables(connection: Connection) -> bool:
    return _tables_by_version(connection).get(schema.VERSION, set()) >= schema.metadata.tables.keys()


def create_tables(connection: Connection, name: str) -> None:
    """Call it with the lock for creating tables held. Another process may have created them already."""
    if has_tables(connection):
        return
    found = _tables_by_version(connection)
    if schema.VERSION in found:
        lacking = min(schema.metadata.tables.keys() - found[schema.VERSION])
        raise SettingError(f"{name} lacks the table {lacking}: give Croupier an empty database")
    if (latest := max(found, default=0)) > schema.VERSION:
        raise SettingError(f"{name} has read models of version {latest}, from a later Croupier than this")
    schema.metadata.create_all(connection, checkfirst=False)
    schema.revocations.create(connection, checkfirst=True)
    if connection.dialect.name == "postgresql":
        # To compress a tally takes longer than to add it up, and a block is compressed already.
        for each in (schema.tallies, schema.packed_blocks):
            connection.execute(text(f"ALTER TABLE {each.name} ALTER packed SET STORAGE EXTERNAL"))
        # These rows are soon replaced or deleted. Over 2 kB, each would be compressed and kept out of line.
        for each in (schema.streams, schema.recent_entries):
            connection.execute(text(f"ALTER TABLE {each.name} SET (toast_tuple_target = 4000)"))
    if found:
        connection.execute(schema.upgrades.insert().values(started_at=now_ms()))


def earlier_versions(connection: Connection) -> list[int]:
    return sorted(version for version in _tables_by_version(connection) if version < schema.VERSION)


def stream_only_in(connection: Connection, version: int) -> str | None:
    """A stream with an entry that this earlier version holds and the present version lacks, if any."""
    names = ["entries"] if version == 1 else [f"croupier_{version}_{each}" for each in _HOLD_ENTRIES]
    old = union_all(*(select(table(name, column("stream"), column("seq"))) for name in names)).subquery().c
    recent, block = schema.recent_entries.c, schema.blocks.c
    # A stream's entries are stored in order, so to hold a later entry is to hold this one.
    is_kept = or_(*(exists().where(new.stream == old.stream, new.seq >= old.seq) for new in (recent, block)))
    stream: str | None = connection.scalar(select(old.stream).where(~is_kept).limit(1))
    return stream


def drop_version(connection: Connection, version: int) -> None:
    for name in sorted(_tables_by_version(connection)[version]):
        connection.execute(text(f'DROP TABLE IF EXISTS "{name}"'))  # A partition goes with its table.
    if version == 1:
        # A service of those releases then stops with "from a later Croupier than this".
        connection.execute(text(f"UPDATE {_MIGRATION_TABLE} SET version_num = '{schema.VERSION}'"))


def _tables_by_version(connection: Connection) -> dict[int, set[str]]:
    names = set(inspect(connection).get_table_names())
    found = defaultdict(set)
    for name in names:
        if numbered := _NUMBERED.fullmatch(name):
            found[int(numbered[1])].add(name)
        elif name in _VERSION_1 and _MIGRATION_TABLE in names:
            found[1].add(name)
    return dict(found)
