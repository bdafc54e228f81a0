"""Records as rows: inserting them, selecting them and pruning the old ones."""

import sqlite3
import struct
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing

from croupier.log.records import MAX_POLL_RECORDS, RETENTION_MS, Headers, Record, Topic, Write
from croupier.log.sqlite.database import TABLES

MAX_BATCH_BYTES = 8_000_000
PRUNE_ROWS = 2_000
_HEADER_SIZES = struct.Struct(">HI")


def insert(
    connection: sqlite3.Connection, writes: Sequence[Write], at_ms: int
) -> dict[tuple[Topic, int], int]:
    """Give each write its topic's next offset. Returns the new ends."""
    by_topic = defaultdict(list)
    for write in writes:
        by_topic[write.topic].append(write)
    ends = {}
    for topic, batch in by_topic.items():
        start = end(connection, topic)
        verb = "REPLACE" if topic is Topic.SNAPSHOTS else "INSERT"
        connection.executemany(
            f"{verb} INTO {TABLES[topic]} VALUES (?, ?, ?, ?, ?, ?)",
            [
                (offset, write.key, write.value, at_ms, _pack(write.headers), write.seq)
                for offset, write in enumerate(batch, start)
            ],
        )
        ends[topic, 0] = start + len(batch)
        connection.execute("UPDATE ends SET offset = ? WHERE topic = ?", (ends[topic, 0], topic))
    return ends


def end(connection: sqlite3.Connection, topic: Topic) -> int:
    return int(connection.execute("SELECT offset FROM ends WHERE topic = ?", (topic,)).fetchone()[0])


def select(connection: sqlite3.Connection, topic: Topic, clause: str, *values: int | bytes) -> list[Record]:
    """The first records that the clause finds: a batch that is bounded in count and in bytes."""
    query = f"SELECT offset, key, value, appended_ms, headers FROM {TABLES[topic]} {clause} LIMIT ?"
    records = []
    size = 0
    with closing(connection.execute(query, (*values, MAX_POLL_RECORDS))) as cursor:
        for offset, key, value, appended_ms, headers in cursor:
            records.append(Record(0, offset, key, value, appended_ms, _unpack(headers) if headers else ()))
            size += len(value)
            if size > MAX_BATCH_BYTES:
                break
    return records


def prune(connection: sqlite3.Connection, now_ms: int) -> bool:
    """Delete a few expired records, so that play is not held up. Returns whether more remain."""
    (answered,) = connection.execute("SELECT position FROM room").fetchone()
    more = False
    for topic, retention_ms in RETENTION_MS.items():
        table = TABLES[topic]
        oldest = f"SELECT offset, appended_ms FROM {table} WHERE offset < ? ORDER BY offset LIMIT ?"
        deleted = connection.execute(
            f"DELETE FROM {table} WHERE offset IN (SELECT offset FROM ({oldest}) WHERE appended_ms < ?)",
            (
                answered if topic is Topic.COMMANDS else end(connection, topic),
                PRUNE_ROWS,
                now_ms - retention_ms,
            ),
        ).rowcount
        more |= deleted == PRUNE_ROWS
    return more


def _pack(headers: Headers) -> bytes | None:
    packed = b""
    for name, value in headers:
        spelt = name.encode()
        packed += _HEADER_SIZES.pack(len(spelt), len(value)) + spelt + value
    return packed or None


def _unpack(packed: bytes) -> Headers:
    headers = []
    at = 0
    while at < len(packed):
        name_size, value_size = _HEADER_SIZES.unpack_from(packed, at)
        name_at = at + _HEADER_SIZES.size
        value_at = name_at + name_size
        at = value_at + value_size
        headers.append((packed[name_at:value_at].decode(), packed[value_at:at]))
    return headers
