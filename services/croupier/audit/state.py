"""All that an audit remembers, in one SQLite file that its processes share.

Memory then holds only the open streams. With `--state` the file lasts, and the next audit goes on from it.
A partition saves its position and all that follows from it in one transaction, so a kill loses only work.

The heads and the findings are evidence, and are plain columns that every release reads. The rest is pickled,
and can be made again from the log: see `State.start_over`.
"""

import json
import pickle
import sqlite3
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

from pydantic import TypeAdapter
from pydantic_core import to_json

from croupier.audit.findings import Finding, Gap
from croupier.audit.result import MOST_FAILURES, AuditResult, Head
from croupier.decider.time import milliseconds
from croupier.errors import SettingError, UnavailableError
from croupier.proof.keys import Keys

FILE_NAME = "audit.sqlite"
_BUSY_SECONDS = 120
_FINDING = TypeAdapter(Finding)

UNEQUAL_ENDS = "(sent != received OR substr(sent_hashes, -16) != received_hash)"
"""Of a channel whose receiver does not have exactly what was sent."""

_EVIDENCE = (
    "CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value)",
    "CREATE TABLE IF NOT EXISTS earlier (name TEXT PRIMARY KEY, seq INTEGER, head TEXT) WITHOUT ROWID",
    "CREATE TABLE IF NOT EXISTS findings (subject TEXT PRIMARY KEY, finding BLOB)",
    "CREATE TABLE IF NOT EXISTS first_records (digest BLOB PRIMARY KEY) WITHOUT ROWID",
)
_REMADE = {
    "partitions": "partition, lane, next_offset, read_ms, verified_ms, saved, PRIMARY KEY (partition, lane)",
    "streams": "name TEXT PRIMARY KEY, partition, is_open, seq, head, books, unsigned, hand, saved",
    "ids": "stream, command, kept_until_ms, answered, PRIMARY KEY (stream, command)",
    "channels": "sender, receiver, sent DEFAULT 0, sent_hashes DEFAULT x'', received DEFAULT 0,"
    " received_hash DEFAULT x'', seq, at, awaited DEFAULT 0, awaited_ms, PRIMARY KEY (sender, receiver)",
    "players": "name TEXT PRIMARY KEY, tests, is_suspect, sums",
    "cuts": "role, name, kind, count, PRIMARY KEY (role, name, kind)",
    "blocks": "partition, first, last, digest, read_ms, PRIMARY KEY (partition, first)",
    "room": "saved",
}
_INDEXES = (
    "open_streams ON streams (partition) WHERE is_open",
    f"unequal_channels ON channels (sender) WHERE {UNEQUAL_ENDS}",
    "suspects ON players (name) WHERE is_suspect",
    "blocks_by_age ON blocks (partition, read_ms, first)",
)


def as_column(seq: int) -> int:
    """SQLite's integers have 64 bits, and a forged `seq` may have more."""
    return max(-(2**63), min(seq, 2**63 - 1))


class StartedOverError(UnavailableError):
    """The state was emptied, so what a process holds in memory no longer follows from it."""


@dataclass
class SavedPartition:
    """What a partition has added up so far, apart from what has a table of its own."""

    result: AuditResult = field(default_factory=AuditResult)
    room_changes: int | None = None
    """How many of the room's changes its copy has had."""
    gaps: dict[Gap, int] = field(default_factory=dict)
    """What is unchecked only for now, such as a hand in play."""


class State:
    """With no folder, the file is temporary and serves one process."""

    def __init__(self, folder: Path | None = None, *, lasts: bool = False) -> None:
        self.folder, self.lasts = folder, lasts
        try:
            if folder:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (folder / FILE_NAME).touch(mode=0o600)  # It holds the decks of finished hands.
            self._database = sqlite3.connect(
                folder / FILE_NAME if folder else "",
                _BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            self.close = weakref.finalize(self, self._database.close)
            self.execute, self.execute_many = self._database.execute, self._database.executemany
            self.execute("PRAGMA journal_mode = WAL")
            self.execute(f"PRAGMA synchronous = {'NORMAL' if lasts else 'OFF'}")
            with self._transaction("IMMEDIATE"):
                for statement in _EVIDENCE:
                    self.execute(statement)
                if self._fact("generation") is None:
                    self._make_tables()
                self._generation = self._fact("generation")
        except sqlite3.OperationalError as error:
            raise UnavailableError(f"cannot open the audit's state in {folder}: {error}") from None
        except (OSError, sqlite3.DatabaseError) as error:
            raise SettingError(f"cannot keep the audit's state in {folder} (--state): {error}") from None

    @contextmanager
    def transaction(self, *, writes: bool = True) -> Iterator[None]:
        with self._transaction("IMMEDIATE" if writes else "DEFERRED"):
            if self._fact("generation") != self._generation:
                raise StartedOverError("another auditor has begun the audit again")
            yield

    def adopt(self, keys: Keys, partitions: int) -> None:
        """Start over, unless what is saved holds for this release, these keys and this many partitions."""
        given = {"public": sorted(keys.public.keys), "audit": sorted(keys.audit.keys)}
        facts = {
            "release": version("croupier"),
            "partitions": partitions,
            "keys": json.dumps(given),
            "valid_until": json.dumps(dict(keys.public.valid_until)),
        }
        with self.transaction():
            if self._fact("release") not in (None, facts["release"]):
                self._empty()
            elif self._fact("partitions") not in (None, partitions):
                self._keep_failures()
                self._empty()
            elif self._keys_change_the_past(given, keys.public.valid_until):
                self._empty()
            self.execute_many("REPLACE INTO facts VALUES (?, ?)", facts.items())

    @property
    def address(self) -> str | None:
        """Where the audited log is."""
        return cast(str | None, self._fact("address"))

    @address.setter
    def address(self, address: str) -> None:
        with self.transaction():
            self.execute("REPLACE INTO facts VALUES ('address', ?)", (address,))

    def keep_first_record(self, value: bytes) -> None:
        self.execute("INSERT OR IGNORE INTO first_records VALUES (?)", (sha256(value).digest(),))

    def is_first_record(self, value: bytes) -> bool:
        """Whether an audited partition began with it."""
        query = "SELECT 1 FROM first_records WHERE digest = ?"
        return bool(self.execute(query, (sha256(value).digest(),)).fetchone())

    def has_first_records(self) -> bool:
        return bool(self.execute("SELECT 1 FROM first_records").fetchone())

    def start_over(self) -> None:
        """The log is not the one that was read. Audit it from its start, against the heads so far."""
        with self.transaction():
            self._keep_failures()
            self._empty()

    def partitions(self) -> Iterator[SavedPartition]:
        rows = self.execute("SELECT saved FROM partitions ORDER BY partition, lane").fetchall()
        return (pickle.loads(saved) for (saved,) in rows)

    def positions(self, column: str) -> dict[int, int]:
        """Each partition's `next_offset`, `read_ms` or `verified_ms`."""
        return dict(self.execute(f"SELECT partition, min({column}) FROM partitions GROUP BY partition"))

    def expect(self, heads: Mapping[str, tuple[int, str | None]]) -> None:
        """Each of these chains must pass through this `seq` and head."""
        with self.transaction():
            rows = ((name, as_column(seq), head) for name, (seq, head) in heads.items() if seq)
            self.execute_many("REPLACE INTO earlier VALUES (?, ?, ?)", rows)

    def keep(self, findings: Iterable[tuple[str, Finding]]) -> None:
        """The first finding on each subject stays, whatever a later look shows."""
        rows = ((subject, to_json(finding)) for subject, finding in findings)
        self.execute_many("INSERT OR IGNORE INTO findings VALUES (?, ?)", rows)
        self.execute("DELETE FROM findings WHERE rowid > ?", (10 * MOST_FAILURES,))

    def findings(self) -> Iterator[Finding]:
        rows = self.execute("SELECT finding FROM findings ORDER BY rowid")
        return (_FINDING.validate_json(finding) for (finding,) in rows)

    def _keys_change_the_past(self, given: Mapping[str, list[str]], valid_until: Mapping[str, str]) -> bool:
        """Whether what has been audited might be judged otherwise with these keys."""
        had = json.loads(self._fact("keys") or json.dumps(given))
        gained = [ring for ring in given if set(given[ring]) - set(had[ring])]
        had_until = json.loads(self._fact("valid_until") or "{}")
        new_ends = [milliseconds(end) for key, end in valid_until.items() if end != had_until.get(key)]
        if not (gained or new_ends):
            return False
        read_ms = max(self.positions("read_ms").values(), default=0)
        return (
            not all(had[ring] for ring in gained)
            or any(end < read_ms for end in new_ends)  # A key may have signed after its end.
            or any(saved.result.failure_count for saved in self.partitions())  # They may be for lack of keys.
        )

    def _keep_failures(self) -> None:
        failures = [failure for saved in self.partitions() for failure in saved.result.failures]
        self.keep((repr(failure), failure) for failure in failures)

    def _empty(self) -> None:
        self.execute(
            "INSERT INTO earlier SELECT name, seq, head FROM streams WHERE seq"
            " ON CONFLICT DO UPDATE SET seq = excluded.seq, head = excluded.head WHERE excluded.seq > seq"
        )
        self._make_tables()

    def _make_tables(self) -> None:
        for table, columns in _REMADE.items():
            self.execute(f"DROP TABLE IF EXISTS {table}")
            self.execute(f"CREATE TABLE {table} ({columns})")
        for index in _INDEXES:
            self.execute(f"CREATE INDEX {index}")
        self._generation = (self._fact("generation") or 0) + 1
        self.execute("REPLACE INTO facts VALUES ('generation', ?)", (self._generation,))

    def _fact(self, name: str) -> Any:
        found = self.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return found[0] if found else None

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[None]:
        try:
            with self._database:
                self.execute(f"BEGIN {kind}")
                yield
        except sqlite3.OperationalError as error:
            raise UnavailableError(f"cannot use the audit's state in {self.folder}: {error}") from None


class SavedHeads(Mapping[str, Head]):
    """Every stream's head, by name, read from the file as it is needed."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __getitem__(self, name: str) -> Head:
        row = self._state.execute("SELECT seq, head, books FROM streams WHERE name = ?", (name,)).fetchone()
        if row is None:
            raise KeyError(name)
        return Head(seq=row[0], head=row[1], books=json.loads(row[2]))

    def __iter__(self) -> Iterator[str]:
        return (name for (name,) in self._state.execute("SELECT name FROM streams ORDER BY name"))

    def __len__(self) -> int:
        return int(self._state.execute("SELECT count(*) FROM streams").fetchone()[0])
