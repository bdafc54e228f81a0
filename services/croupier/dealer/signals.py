"""What dealers send each other on the commands topic, with a keyed hash that no backend can forge."""

from typing import Annotated, Literal, NamedTuple

from msgspec.json import encode
from msgspec.structs import replace
from pydantic import Field, TypeAdapter

from croupier.decider.events import frozen
from croupier.decider.step import Outage, Tick
from croupier.log.interface import Log
from croupier.log.records import TRACEPARENT, Record, Topic, Write, trace_headers
from croupier.proof.keys import Ring
from croupier.proof.seals import KeyedHash
from croupier.streams.mailbox import Delivery

PROOF_HEADER = "croupier-proof"
ORIGIN_HEADER = "croupier-origin"
NO_STREAM = ""


@frozen
class Acknowledgement:
    """Of a stream's messages to `receiver`, up to `number`. The type is the name that logs already hold."""

    type: Literal["receipt"] = "receipt"
    receiver: str
    number: int


Signal = Tick | Outage | Delivery | Acknowledgement


@frozen
class Addressed:
    stream: str
    signal: Annotated[Signal, Field(discriminator="type")]


class Origin(NamedTuple):
    """Where a command that was passed on first reached the log."""

    partition: int
    offset: int
    appended_ms: int


_ADDRESSED = TypeAdapter(Addressed)


class Signals:
    def __init__(self, log: Log, deck: Ring) -> None:
        self._log = log
        self._proof = KeyedHash(deck, f"signal:{log.identity}")

    def write(self, stream: str, signal: Signal) -> Write:
        return self._with_proof(stream, encode({"stream": stream, "signal": signal}), b"")

    def pass_on(self, stream: str, record: Record) -> Write:
        origin = b"%d:%d:%d" % (record.partition, record.offset, record.appended_ms)
        write = self._with_proof(stream, record.value, origin)
        return replace(write, headers=[*write.headers, *trace_headers(record.header(TRACEPARENT))])

    def probe(self, partition: int) -> Write:
        """A record that asks nothing of its reader. It is written to learn the log's time."""
        signal = Acknowledgement(receiver=NO_STREAM, number=0)
        return replace(self.write(NO_STREAM, signal), partition=partition)

    def read(self, record: Record) -> Addressed | Origin | None:
        """None if no dealer of this room wrote it."""
        proof, origin = record.header(PROOF_HEADER) or b"", record.header(ORIGIN_HEADER) or b""
        if not self._proof.matches(_covered(origin, record.value), proof.decode(errors="replace")):
            return None
        return Origin(*map(int, origin.split(b":"))) if origin else _ADDRESSED.validate_json(record.value)

    def _with_proof(self, stream: str, value: bytes, origin: bytes) -> Write:
        headers = [(PROOF_HEADER, self._proof.of(_covered(origin, value)).encode())]
        if origin:
            headers.append((ORIGIN_HEADER, origin))
        return Write(Topic.COMMANDS, self._log.partition_of(stream), stream.encode(), value, headers)


def _covered(origin: bytes, value: bytes) -> bytes:
    return b"%d:%b%b" % (len(origin), origin, value)
