"""Sends commands to the log in batches, and waits for the entries that answer them.

A request to Kafka costs more than all else that the API does for a command. So the busier the API is, the
longer a batch waits for more commands. A command that is alone does not wait.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from anyio import CapacityLimiter, to_thread
from msgspec.structs import replace

from croupier.api.live.hub import Hub
from croupier.api.live.subscriber import Update
from croupier.api.problems import Problem, ProblemError
from croupier.client.outgoing import OutgoingCommand, UnsendableError, prepare_command
from croupier.decider.commands import Command
from croupier.errors import SettingError
from croupier.log.records import Headers, Topic, Write

MAX_WAITING = 2_000
"""Limit: at most {} commands wait for an answer, from POSTs and sockets together: about a second of one
dealer's work. The last tenth is kept for operators. In a room with several partitions, one partition gets at
most half, so a partition with no dealer leaves room for the others. A further command gets 503.
"""

_LINGER_SECONDS_A_COMMAND = 0.002
_MAX_LINGER_SECONDS = 0.03
_SLOW_WRITE_SECONDS = 0.25
"""The next batch waits no longer for this one, so a partition with no leader does not stop the others."""
_MAX_WRITES = 128
"""Enough for a slow write in each of those quarter seconds, until the first one times out."""

_Answer = asyncio.Future[bytes]


class _StreamsCommands(ExitStack):
    """Those that wait for one stream's entries. It listens to the hub until it is closed."""

    def __init__(self) -> None:
        super().__init__()
        self.by_id: dict[str | None, dict[_Answer, OutgoingCommand]] = {}

    def offer(self, update: Update) -> None:
        if update.topic is Topic.EVENTS:
            for answer, command in self.by_id.get(update.fields["command"], {}).items():
                if command.fits(update.entry) and not answer.done():
                    answer.set_result(update.record)

    def end(self) -> None:
        for same_id in self.by_id.values():
            for answer in same_id:
                _fail(answer, TimeoutError())


class CommandSender:
    """Use it only on the event loop."""

    def __init__(self, hub: Hub, timeout_seconds: float) -> None:
        self.last_error: str | None = None
        """Why the last command could not be written, such as a missing ACL."""
        self._hub = hub
        self._timeout_seconds = timeout_seconds
        self._streams: dict[str, _StreamsCommands] = {}
        self._waiting = self._unwritten = 0
        self._waiting_by_partition = Counter[int]()
        self._batch: list[tuple[Write, _Answer]] = []
        self._batching: asyncio.Task[None] | None = None
        self._writes: set[asyncio.Task[None]] = set()
        # Threads of its own, so that neither slow queries nor a slow broker starve the other.
        self._threads = CapacityLimiter(_MAX_WRITES)

    @property
    def is_busy(self) -> bool:
        return self._waiting > MAX_WAITING // 10

    def require_room(self, *, is_urgent: bool) -> None:
        """The last tenth is kept for urgent commands, so that an operator can pause an overloaded room."""
        if max(self._waiting, self._unwritten) >= (MAX_WAITING if is_urgent else MAX_WAITING * 9 // 10):
            raise _overloaded("this API")

    async def send(self, command: Command, headers: Headers, *, is_urgent: bool = False) -> bytes:
        """Returns the entry's exact bytes. By then the stream's state, as this API serves it, has it too."""
        log = self._hub.log
        self.require_room(is_urgent=is_urgent)
        try:
            outgoing = prepare_command(command)
        except UnsendableError as error:
            raise ProblemError(Problem.TOO_LARGE, str(error)) from None
        write = replace(outgoing.write(log), headers=headers)
        # A partition with no dealer leaves room for the others.
        has_its_share = self._waiting_by_partition[write.partition] >= MAX_WAITING // 2
        if has_its_share and log.partitions > 1 and not is_urgent:
            raise _overloaded("this stream's partition")
        try:
            with self._awaiting(outgoing, write.partition) as answer:
                self._batch.append((write, answer))
                self._unwritten += 1
                self._batching = self._batching or asyncio.create_task(self._write_batches())
                async with asyncio.timeout(self._timeout_seconds):
                    return await answer
        except TimeoutError:
            raise ProblemError(
                Problem.NO_ANSWER,
                "no dealer has answered yet, but one still may: send the command again with the same `id`",
            ) from None

    @contextmanager
    def _awaiting(self, command: OutgoingCommand, partition: int) -> Iterator[_Answer]:
        if (stream := self._streams.get(command.stream)) is None:
            stream = _StreamsCommands()
            stream.enter_context(self._hub.listen(command.stream, stream))
            self._streams[command.stream] = stream
        answer, same_id = _Answer(), stream.by_id.setdefault(command.id, {})
        same_id[answer] = command
        self._waiting += 1
        self._waiting_by_partition[partition] += 1
        try:
            yield answer
        finally:
            self._waiting -= 1
            self._waiting_by_partition[partition] -= 1
            del same_id[answer]
            if not same_id:
                del stream.by_id[command.id]
            if not stream.by_id:
                self._streams.pop(command.stream).close()

    async def _write_batches(self) -> None:
        try:
            while self._batch:
                await asyncio.sleep(min(_MAX_LINGER_SECONDS, _LINGER_SECONDS_A_COMMAND * (self._waiting - 1)))
                batch, self._batch = self._batch, []
                self._writes.add(writing := asyncio.create_task(self._write(batch)))
                writing.add_done_callback(self._writes.discard)
                await asyncio.wait([writing], timeout=_SLOW_WRITE_SECONDS)
        finally:
            self._batching = None

    async def _write(self, batch: list[tuple[Write, _Answer]]) -> None:
        try:
            writes = [write for write, _ in batch]
            await to_thread.run_sync(
                self._hub.log.append, writes, abandon_on_cancel=True, limiter=self._threads
            )
            self.last_error = None
        except SettingError as error:
            self.last_error = f"this API cannot send commands: {error}"
            for _, answer in batch:
                _fail(answer, ProblemError(Problem.UNAVAILABLE, self.last_error))
        except Exception as error:
            for _, answer in batch:
                _fail(answer, error)
        finally:
            self._unwritten -= len(batch)


def _fail(answer: _Answer, error: Exception) -> None:
    if not answer.done():
        answer.set_exception(error)


def _overloaded(what: str) -> ProblemError:
    return ProblemError(
        Problem.UNAVAILABLE, f"{what} has too many commands waiting, and did not send this one: try again"
    )
