"""Log lines on standard error, as text or as JSON. One event is one line, whatever a user's text holds."""

import json
import logging
import sys
import threading
from asyncio import CancelledError

from croupier.decider.time import timestamp
from croupier.terminal import printable


class _Lines(logging.Formatter):
    def __init__(self, service: str, as_json: bool) -> None:
        super().__init__()
        self._service = service
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "at": timestamp(int(record.created * 1000)),
            "level": record.levelname.lower(),
            "service": self._service,
            "message": record.getMessage(),
        }
        if record.exc_info:
            line["error"] = self.formatException(record.exc_info)
        return json.dumps(line) if self._as_json else printable(" ".join(line.values()))


def start_logging(service: str, log_format: str, level: str) -> None:
    """Croupier's own lines from `level` up, and only the warnings of its libraries."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Lines(service, log_format == "json"))
    logging.basicConfig(
        handlers=[handler], level=logging.ERROR if level == "error" else logging.WARNING, force=True
    )
    logging.getLogger("croupier").setLevel(level.upper())
    threading.excepthook = _report_thread


def _report_thread(failure: threading.ExceptHookArgs) -> None:
    """Faust's consumer thread ends by cancellation when it is stopped while the brokers are away."""
    if not isinstance(failure.exc_value, CancelledError | SystemExit):
        logging.getLogger(__name__).error("a thread has failed", exc_info=failure.exc_value)
