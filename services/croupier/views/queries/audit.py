"""The audit log: every entry, newest first."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import and_

from croupier.decider.time import Timestamp
from croupier.views.folds.audit import kinds_and_players
from croupier.views.queries.entries import STORED, StoredEntry
from croupier.views.queries.paging import DEFAULT_LIMIT, Page, read_page
from croupier.views.queries.periods import between
from croupier.views.store.database import Database
from croupier.views.store.schema import entries, mentions
from croupier.views.terms import ANY, AuditKind


@dataclass(frozen=True)
class AuditRow:
    stream: str
    seq: int
    at: Timestamp
    command: str | None
    request: str | None
    """The request's `type`."""
    kinds: list[AuditKind]
    players: list[str]
    """Who asked, and whose money, seat or clock it touched."""
    events: list[str]
    """The `type` of each event."""
    code: str | None
    """A refusal's code."""
    message: str | None
    """A refusal's message."""
    by: str | None
    """The operator."""
    reason: str | None
    """The operator's reason, which may hold any character."""
    entry: StoredEntry


def audit_log(
    database: Database,
    *,
    stream: str | None = None,
    player: str | None = None,
    kind: AuditKind | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    limit: int = DEFAULT_LIMIT,
    cursor: str | None = None,
) -> Page[AuditRow]:
    query, index = STORED, entries
    if player or kind:
        index = mentions
        same = and_(*(mentions.c[name] == entries.c[name] for name in ("at", "stream", "seq")))
        query = query.join_from(mentions, entries, same)
        query = query.where(mentions.c.kind == (kind or ANY), mentions.c.player == (player or ANY))
    key = [index.c.at, index.c.stream, index.c.seq]
    if stream is not None:
        query = query.where(index.c.stream == stream)
        if index is entries:
            key = [entries.c.seq]
    query = query.where(*between(index.c.at, since, until))
    with database.reading() as connection:
        return read_page(connection, query, key, _row, limit, cursor)


def _row(row: Any) -> AuditRow:
    stored = StoredEntry(*row[:5])
    entry = stored.read()
    kinds, players = kinds_and_players(entry)
    refusal, request = entry.refusal, entry.request
    return AuditRow(
        stream=entry.stream,
        seq=entry.seq,
        at=entry.at,
        command=entry.command,
        request=request.get("type"),
        kinds=sorted(kinds),
        players=sorted(players),
        events=[event.type for event in entry.events],
        code=str(refusal.code) if refusal else None,
        message=refusal.message if refusal else None,
        by=request.get("by"),
        reason=request.get("reason"),
        entry=stored,
    )
