"""What a service says of itself, how it is asked to stop, and how it waits out a broker or a database."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from croupier.errors import UnavailableError

logger = logging.getLogger(__name__)

STUCK_SECONDS = 300
"""Long enough to fold a partition that has lost its checkpoint."""

_FIRST_WAIT_SECONDS = 0.1
_LONGEST_WAIT_SECONDS = 2


@dataclass
class Health:
    stop: threading.Event = field(default_factory=threading.Event)
    """Set by SIGTERM and SIGINT."""
    ready: bool = False
    _beat: float | None = None

    def beat(self) -> None:
        """A service that has ever called this counts as stuck when it stops doing so."""
        self._beat = time.monotonic()

    @property
    def alive(self) -> bool:
        return self._beat is None or time.monotonic() - self._beat < STUCK_SECONDS

    def keep_trying(self, work: Callable[[], None]) -> None:
        """Run `work` until it returns or a stop is asked for. Each new kind of outage gets one line."""
        wait_seconds, reported = _FIRST_WAIT_SECONDS, None
        while not self.stop.is_set():
            try:
                work()
                return
            except UnavailableError as error:
                if self.ready:
                    wait_seconds, reported = _FIRST_WAIT_SECONDS, None
                self.ready = False
                if str(error) != reported:
                    reported = str(error)
                    logger.warning("%s; trying again", reported)
            self.beat()
            self.stop.wait(wait_seconds)
            wait_seconds = min(2 * wait_seconds, _LONGEST_WAIT_SECONDS)
