"""Writing or finding many rows with one statement. Rows are tuples in the order of their table's columns.

Rows that several projectors may change are written in the order of their keys. With the tables in a fixed
order too, no two transactions can wait for each other.
"""

from collections.abc import Sequence
from contextlib import closing
from enum import Enum, auto
from functools import cache, lru_cache
from typing import Any, NamedTuple

from msgspec.json import encode
from sqlalchemy import (
    ARRAY,
    Column,
    ColumnElement,
    Connection,
    LargeBinary,
    Table,
    any_,
    func,
    literal,
    select,
)

from croupier.views.store.columns import Int64, Total, for_sqlite, storable

Rows = Sequence[tuple[Any, ...]]


class OnConflict(Enum):
    KEEP = auto()
    REPLACE = auto()
    """A value of None keeps the old one."""
    ADD = auto()


def insert(connection: Connection, table: Table, rows: Rows) -> None:
    if not rows:
        return
    with closing(connection.connection.cursor()) as cursor:
        if connection.dialect.name == "sqlite":
            cursor.executemany(_statement(table, None, True), rows)
            return
        with cursor.copy(f"COPY {table.name} FROM STDIN (FORMAT BINARY)") as copy:
            copy.set_types([_postgres_type(column) for column in table.columns])
            write = copy.write_row
            for row in rows:
                write(row)


def upsert(connection: Connection, table: Table, rows: Rows, conflict: OnConflict) -> None:
    if not rows:
        return
    rows, on_sqlite = sorted(rows), connection.dialect.name == "sqlite"
    with closing(connection.connection.cursor()) as cursor:
        if on_sqlite:
            cursor.executemany(_statement(table, conflict, True), _within_64_bits(table, rows))
        else:
            # One JSON parameter is much faster to build than a parameter for each value.
            cursor.execute(_statement(table, conflict, False), [encode(rows).decode()])


def fetch_among(connection: Connection, statement: str, values: Sequence[Any]) -> list[Any]:
    """Run SQL in which `AMONG` stands for `IN (values)`.

    It is for the statements of every batch, which SQLAlchemy takes longer to build than the database to run.
    """
    if connection.dialect.name == "sqlite":
        among_json = statement.replace("AMONG", "IN (SELECT value FROM json_each(?))")
        return _fetch(connection, among_json, [encode(values).decode()])
    return _fetch(connection, statement.replace("AMONG", "= ANY(%s)"), [list(values)])


def _fetch(connection: Connection, statement: str, parameters: Sequence[Any]) -> list[Any]:
    driver: Any = connection.connection
    options = {} if connection.dialect.name == "sqlite" else {"binary": True}
    with closing(driver.cursor(**options)) as cursor:
        rows: list[Any] = cursor.execute(statement, parameters).fetchall()
    return rows


def among(connection: Connection, column: ColumnElement[Any], values: Sequence[Any]) -> ColumnElement[bool]:
    """`IN`, with one parameter however many the values."""
    if connection.dialect.name == "postgresql":
        return column == any_(literal(list(values), ARRAY(column.type)))
    return column.in_(select(func.json_each(encode(values).decode()).table_valued("value")))


class LookUp(NamedTuple):
    """In `columns` and `condition`, `t` is a row of the stream. `w.low` and `w.high` are a key's numbers."""

    table: Table
    columns: str
    condition: str


def look_up(connection: Connection, keys: Sequence[tuple[str, int, int]], *searches: LookUp) -> list[Any]:
    """Search once for each key: a stream and two numbers. Each row found begins with its key's index."""
    on_sqlite = connection.dialect.name == "sqlite"
    wanted = [(storable(stream), low, high) for stream, low, high in keys]
    if len(wanted) == 1 and not on_sqlite:
        return _fetch(connection, _one_key_statement(searches), wanted[0] * len(searches))
    return _fetch(connection, _look_up_statement(searches, on_sqlite), [encode(wanted).decode()])


@lru_cache(256)
def _one_key_statement(searches: tuple[LookUp, ...]) -> str:
    """Most pages have one key, and PostgreSQL takes longer to plan the statement for many than to run it."""
    key = "(SELECT %s::text AS stream, %s::int8 AS low, %s::int8 AS high) w"
    search = "SELECT 0, {1} FROM {key}, {0} t WHERE t.stream = w.stream AND {2}"
    return " UNION ALL ".join(search.format(*each, key=key) for each in searches)


@lru_cache(256)
def _look_up_statement(searches: tuple[LookUp, ...], on_sqlite: bool) -> str:
    """Both forms make the database take one key at a time, and search an index for it."""
    if on_sqlite:
        values = ", ".join(f"json_extract(value, '$[{place}]')" for place in range(3))
        keys = f"SELECT key, {values} FROM json_each(?)"
        search = "SELECT w.number, {1} FROM w CROSS JOIN {0} t WHERE t.stream = w.stream AND {2}"
    else:
        keys = (
            "SELECT n - 1, r->>0, (r->>1)::int8, (r->>2)::int8"
            " FROM jsonb_array_elements(%s::jsonb) WITH ORDINALITY AS keys(r, n)"
        )
        search = (
            "SELECT w.number, found.* FROM w,"
            " LATERAL (SELECT {1} FROM {0} t WHERE t.stream = w.stream AND {2} OFFSET 0) found"
        )
    union = " UNION ALL ".join(search.format(*each) for each in searches)
    return f"WITH w(number, stream, low, high) AS ({keys}) {union}"


def _within_64_bits(table: Table, rows: Rows) -> Rows:
    totals = [place for place, column in enumerate(table.columns) if isinstance(column.type, Total)]
    if all(abs(row[place]) < 2**63 for place in totals for row in rows):
        return rows
    return [tuple(for_sqlite(value) if type(value) is int else value for value in row) for row in rows]


@cache
def _postgres_type(column: Column[Any]) -> str:
    names: dict[type, str] = {Int64: "int8", Total: "numeric", LargeBinary: "bytea"}
    return names.get(type(column.type), "text")


@cache
def _statement(table: Table, conflict: OnConflict | None, on_sqlite: bool) -> str:
    if on_sqlite:
        source = f"VALUES ({', '.join('?' * len(table.columns))})"
    else:
        values = (_from_json(f"r->>{place}", column) for place, column in enumerate(table.columns))
        source = f"SELECT {', '.join(values)} FROM jsonb_array_elements(%s::jsonb) AS r"
    statement = f"INSERT INTO {table.name} {source}"
    if conflict is None:
        return statement
    if conflict is OnConflict.KEEP:
        return f"{statement} ON CONFLICT DO NOTHING"
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    updates = (_update(column, conflict, on_sqlite) for column in table.columns if not column.primary_key)
    return f"{statement} ON CONFLICT ({key}) DO UPDATE SET {', '.join(updates)}"


def _from_json(text: str, column: Column[Any]) -> str:
    kind = _postgres_type(column)
    return f"decode({text}, 'base64')" if kind == "bytea" else f"({text})::{kind}"


def _update(column: Column[Any], conflict: OnConflict, on_sqlite: bool) -> str:
    old, new = f'{column.table.name}."{column.name}"', f'excluded."{column.name}"'
    if conflict is OnConflict.REPLACE:
        value = f"coalesce({new}, {old})"
    elif on_sqlite and isinstance(column.type, Total):
        value = f"exact_add({old}, {new})"
    else:
        value = f"{old} + {new}"
    return f'"{column.name}" = {value}'
