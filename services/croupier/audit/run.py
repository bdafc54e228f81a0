"""A whole audit: divided among processes, and then joined for the checks that span streams."""

import multiprocessing
import signal
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from multiprocessing.connection import Connection, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from croupier.archive import Archive, Source
from croupier.audit.across import add_details, conclude
from croupier.audit.findings import Gap
from croupier.audit.period import narrowed
from croupier.audit.result import AuditResult
from croupier.audit.same_room import require_same_room
from croupier.audit.scope import Scope
from croupier.audit.shard import Progress, Shard, audit_shard, split_into_shards
from croupier.audit.sharing import Share
from croupier.audit.state import StartedOverError, State
from croupier.decider.time import MINUTE_MS, milliseconds, timestamp
from croupier.errors import CroupierError, SettingError
from croupier.log.interface import Log, ReadableLog
from croupier.log.records import Topic, now_ms
from croupier.log.restoring import require_whole
from croupier.processes import cores, end_with_parent, tuned_gc

MIN_RECORDS_FOR_PROCESSES = 20_000
"""Fewer are audited before another process would have started."""
_ATTEMPTS = 3
_WAIT_SECONDS = 0.2


@contextmanager
def audit(
    source: Source,
    scope: Scope,
    jobs: int | None = None,
    progress: Progress = lambda part: None,
    folder: Path | None = None,
) -> Iterator[AuditResult]:
    """The result's streams can be read until the block ends. `progress` counts in fractions of the audit.

    With no `jobs`, every core that this process may use. With a `folder`, it goes on from the state there.
    """
    with ExitStack() as stack:
        log = stack.enter_context(closing(source.open()))
        if not isinstance(log, Archive):
            require_whole(cast(Log, log))
        settled, taken_ms = _settled(log), now_ms()
        if isinstance(log, Archive):  # Its ends are those of when it was made, however often it is read.
            taken_ms = min(taken_ms, milliseconds(log.taken)) - MINUTE_MS
        whole = Shard(log.ends(Topic.EVENTS), taken_ms)
        scope = narrowed(log, scope, dict(whole.ends))
        place = folder or Path(stack.enter_context(TemporaryDirectory(prefix="croupier-audit-")))
        for attempt in range(1, _ATTEMPTS + 1):
            state = stack.enter_context(closing(State(place, lasts=folder is not None)))
            try:
                if state.lasts:
                    require_same_room(state, log, source.address)
                state.adopt(scope.keys, log.partitions)
                state.expect(scope.earlier)
                _read_to_the_ends(source, log, state, whole, scope, jobs, progress)
                result = conclude(state, log, scope, settled)
                break
            except StartedOverError:
                if attempt == _ATTEMPTS:
                    raise
        add_details(state, result)
        result.unchecked[Gap.BEFORE_PERIOD] = sum(scope.starts.values())
        if unknown := [name for name in scope.streams - scope.earlier.keys() if name not in result.streams]:
            raise SettingError(f"{source} has no table or tournament {', '.join(sorted(unknown))}")
        yield result


def _read_to_the_ends(
    source: Source,
    log: ReadableLog,
    state: State,
    whole: Shard,
    scope: Scope,
    jobs: int | None,
    progress: Progress,
) -> None:
    """Audits the partitions that are free, and waits for those that a running auditor holds."""
    starts = {**scope.starts, **state.positions("next_offset")}
    unread = {number: max(0, end - starts.get(number, 0)) for number, end in whole.ends.items()}
    total, waiting = sum(unread.values()), dict(whole.ends)
    jobs = jobs or (cores() if total >= MIN_RECORDS_FOR_PROCESSES else 1)
    while waiting:
        with closing(Share(cast(Path, state.folder), log.partitions)) as share:
            share.take_free(log.partitions)
            if ours := {number: waiting.pop(number) for number in share.held if number in waiting}:
                # A running auditor may have read beyond the ends that were taken, which is no cut-off tail.
                shard = Shard(log.ends(Topic.EVENTS), whole.taken_ms) if state.lasts else whole
                shard = shard._replace(ends={number: shard.ends[number] for number in ours})
                shards = split_into_shards(shard, unread, jobs, in_lanes=not state.lasts)
                _in_parallel(source, log, state, shards, scope, lambda done: progress(done / (total or 1)))
        with state.transaction(writes=False):
            read_ms = state.positions("read_ms")
        waiting = {number: end for number, end in waiting.items() if read_ms.get(number, 0) < whole.taken_ms}
        time.sleep(_WAIT_SECONDS if waiting else 0)


def _settled(log: ReadableLog) -> str | None:
    """The time up to which every partition was read. Their end offsets are not taken in one instant."""
    if log.partitions == 1 or (isinstance(log, Archive) and log.manifest.dealers_stopped):
        return None
    taken = log.manifest.taken if isinstance(log, Archive) else None
    return timestamp((milliseconds(taken) if taken else now_ms()) - MINUTE_MS)


def _in_parallel(
    source: Source, log: ReadableLog, state: State, shards: Sequence[Shard], scope: Scope, progress: Progress
) -> None:
    """This process takes the first shard, and so is at work while the others start."""
    # A fork would start sooner, but neither Kafka's client nor SQLite survives one.
    context = multiprocessing.get_context("spawn")
    workers = {}
    working: list[Connection] = []

    def listen(timeout_seconds: float | None) -> None:
        while working and (ready := wait(working, timeout_seconds)):
            for pipe in cast(list[Connection], ready):
                received = _receive(pipe)
                if received is None:
                    working.remove(pipe)
                else:
                    progress(received)

    def report(offsets: float) -> None:
        progress(offsets)
        listen(0)

    try:
        for shard in shards[1:]:
            ours, theirs = context.Pipe(duplex=False)
            arguments = source, state.folder, state.lasts, shard, scope, theirs
            worker = context.Process(target=_work, args=arguments, daemon=True)
            worker.start()
            theirs.close()
            workers[ours] = worker
            working.append(ours)
        with tuned_gc():
            audit_shard(log, state, shards[0], scope, report)
        listen(None)
    finally:
        for pipe, worker in workers.items():
            worker.kill()
            worker.join()
            pipe.close()


def _receive(pipe: Connection) -> float | None:
    """The offsets that a process has read, or None when it has finished."""
    try:
        received: float | CroupierError | None = pipe.recv()
    except EOFError:
        raise CroupierError("one of the audit's processes has died, perhaps for lack of memory") from None
    if isinstance(received, CroupierError):
        raise received
    return received


def _work(source: Source, folder: Path, lasts: bool, shard: Shard, scope: Scope, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    end_with_parent()
    try:
        with closing(source.open()) as log, closing(State(folder, lasts=lasts)) as state, tuned_gc():
            audit_shard(log, state, shard, scope, pipe.send)
        pipe.send(None)
    except CroupierError as error:
        kind = next(
            each for each in (SettingError, StartedOverError, CroupierError) if isinstance(error, each)
        )
        pipe.send(kind(str(error)))
