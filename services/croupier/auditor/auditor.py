"""One auditor's rounds: take a share of the partitions, audit what is new there, and judge the whole room."""

import time
from pathlib import Path

from croupier.audit.across import conclude
from croupier.audit.result import AuditResult
from croupier.audit.same_room import require_same_room
from croupier.audit.scope import Scope
from croupier.audit.shard import Progress, Reader
from croupier.audit.sharing import Share
from croupier.audit.state import State
from croupier.errors import SettingError, UnavailableError
from croupier.log.interface import Log
from croupier.log.records import Topic, now_ms
from croupier.log.restoring import require_whole
from croupier.proof.keys import Keys

ROUND_SECONDS = 2
"""An auditor that is behind saves and reports this often."""
READ_AGAIN_SECONDS = 3
"""Limit: every {} seconds, the auditor reads one old block of each partition again: the block that has gone
longest unread.
"""
_NEVER = ""
"""No message is taken for unsent by its time, since the auditor's clock need not be the room's."""


class Auditor:
    """After an error it is closed, and a new one goes on from the state."""

    def __init__(
        self, log: Log, folder: Path, keys: Keys, progress: Progress = lambda offsets: None, address: str = ""
    ) -> None:
        self._log, self._scope = log, Scope(keys)
        self._state = State(folder, lasts=True)
        require_same_room(self._state, log, address)
        self._state.adopt(keys, log.partitions)
        self._reader = Reader(log, self._state, self._scope, progress)
        self.share = Share(folder, log.partitions)
        self._read_again_at = 0.0

    def work(self) -> bool:
        """One round. Returns whether this auditor's partitions are now level with the log."""
        try:
            require_whole(self._log)
        except SettingError as error:
            raise UnavailableError(str(error)) from None
        reader = self._reader
        self.share.balance()
        for number in reader.partitions.keys() - self.share.held.keys():
            del reader.partitions[number]
        for number in self.share.held.keys() - reader.partitions.keys():
            reader.take(number)
        if time.monotonic() >= self._read_again_at:
            reader.read_blocks_again(now_ms())
            self._read_again_at = time.monotonic() + READ_AGAIN_SECONDS
        taken_ms = now_ms()
        return reader.read_on(self._log.ends(Topic.EVENTS), taken_ms, ROUND_SECONDS)

    def judge(self) -> tuple[AuditResult, int | None]:
        """The result for the whole room, from every auditor's partitions, and up to when it holds."""
        times = self._state.positions("verified_ms")
        until_ms = min(times.get(number, 0) for number in range(self._log.partitions))
        return conclude(self._state, self._log, self._scope, _NEVER), until_ms or None

    def close(self) -> None:
        self.share.close()
        self._state.close()
