"""The auditor as a process: its rounds, and the log lines, metrics and status that tell of them."""

import logging
import time
from contextlib import closing
from functools import partial

from prometheus_client import Gauge

from croupier.archive import Source
from croupier.audit import status
from croupier.audit.findings import Finding
from croupier.audit.report import failure_line
from croupier.audit.scope import load_auditor_keys
from croupier.auditor.auditor import Auditor
from croupier.decider.time import SECOND_MS, timestamp
from croupier.durable import replace_file
from croupier.errors import SettingError, UnavailableError
from croupier.log.records import now_ms
from croupier.processes import tune_gc
from croupier.proof.keys import Keys
from croupier.service.health import Health
from croupier.service.settings import Settings

logger = logging.getLogger(__name__)

_IDLE_SECONDS = 0.5
"""Limit: an idle auditor looks for new entries every {} seconds. A failure therefore reaches the metric
within seconds, and Prometheus adds its own intervals.
"""
_REST = 3
"""A judgement is followed by so many times its length with none, since it grows with the open tables."""

FAILURES = Gauge("croupier_auditor_failures", "Checks that have ever failed, in the whole room.")
LAG = Gauge(
    "croupier_auditor_lag_seconds",
    "Seconds since the moment up to which every partition is checked. It grows if the auditor is stuck.",
)
PARTITIONS = Gauge("croupier_auditor_partitions", "Partitions that this auditor holds.")
ENTRIES = Gauge("croupier_auditor_entries", "Entries that have been checked in the whole room.")


def serve(settings: Settings, health: Health) -> None:
    if not _keys(settings).audit:
        logger.warning("without auditor.json no deck is opened, and none is tested for bias")
    tune_gc()
    health.retry(partial(_follow, settings, health, _Reporter(settings, health)))


def _keys(settings: Settings) -> Keys:
    keys = load_auditor_keys(settings.location, settings.keys)
    if not keys.public:
        raise SettingError("an auditor needs the room's public.json or auditor.json: give it with --keys")
    return keys


def _follow(settings: Settings, health: Health, reporter: "_Reporter") -> None:
    folder, source = settings.state_path, Source(settings.location)
    try:
        keys = _keys(settings)
        with (
            closing(settings.location.open(read_only=True)) as log,
            closing(Auditor(log, folder, keys, lambda offsets: health.beat(), source.address)) as auditor,
        ):
            while not health.stop.is_set():
                if _keys(settings) != keys:
                    raise UnavailableError("the keys have changed")
                is_level = auditor.work()
                reporter.report(auditor)
                health.ready = True
                health.stop.wait(_IDLE_SECONDS if is_level else 0)
    except SettingError as error:
        if not health.has_been_ready:
            raise
        # To delete the topic, or to take away the right to read it, must not end the auditor.
        raise UnavailableError(str(error)) from None
    except OSError as error:
        raise UnavailableError(f"cannot write to {folder}: {error.strerror}") from None
    finally:
        PARTITIONS.set(0)


class _Reporter:
    def __init__(self, settings: Settings, health: Health) -> None:
        self._file, self._health = settings.state_path / status.FILE_NAME, health
        self._logged: set[Finding] = set()
        self._held: list[int] | None = None
        self._due = 0.0
        self._until_ms = now_ms()
        LAG.set_function(lambda: max(0, now_ms() - self._until_ms) / SECOND_MS)

    def report(self, auditor: Auditor) -> None:
        held = sorted(auditor.share.held)
        PARTITIONS.set(len(held))
        if held != self._held:
            logger.info("auditing partitions %s", " ".join(map(str, held)) or "none")
            self._held = held
        if (began := time.monotonic()) < self._due:
            return
        result, until_ms = auditor.judge()
        self._due = time.monotonic() + _REST * (time.monotonic() - began)
        for failure in result.failures:
            if failure not in self._logged:
                logger.error("%s", failure_line(failure))
        self._logged, self._until_ms = set(result.failures), until_ms or self._until_ms
        FAILURES.set(result.failure_count)
        ENTRIES.set(result.entries)
        text = status.STATUS.dump_json(status.status_of(result, timestamp(until_ms) if until_ms else None))
        self._health.pages["/status"] = text
        replace_file(self._file, text)
