"""The embedded log: one SQLite file that any process appends to and one dealer answers."""

from croupier.log.sqlite.log import SqliteLog

__all__ = ["SqliteLog"]
