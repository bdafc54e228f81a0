"""The records of the cards and dead-letters topics."""

import base64

from pydantic import TypeAdapter

from croupier.decider.events import frozen
from croupier.decider.time import Timestamp, timestamp
from croupier.log.records import Record

_PART_BYTES = 600_000
_PREVIEW_BYTES = 200


@frozen
class HoleCards:
    """One player's cards, keyed by the table, committed with their entry and kept for 24 hours."""

    table: str
    """The table."""
    hand: int
    """The hand's number."""
    seq: int
    """The entry that dealt them, or sent them again."""
    player: str
    """The only one who may see them."""
    cards: str
    """Two cards, such as AsKd."""


@frozen
class DeadLetter:
    """A record on the commands topic that could not be answered, as it has no readable `id` and stream."""

    partition: int
    """The record's partition."""
    offset: int
    """The record's offset."""
    received: Timestamp
    """When the log received it."""
    reason: str
    """What is wrong with it."""
    preview: str
    """Its first 200 bytes, read as text."""
    base64: str
    """Its bytes."""
    part: int
    """A record of more than 600,000 bytes comes in several dead letters. This counts them from 1."""
    parts: int
    """How many there are."""


HOLE_CARDS = TypeAdapter(HoleCards)
DEAD_LETTER = TypeAdapter(DeadLetter)


def read_hole_cards(record: bytes) -> HoleCards:
    return HOLE_CARDS.validate_json(record)


def write_dead_letters(record: Record, reason: str) -> list[bytes]:
    starts = range(0, len(record.value) or 1, _PART_BYTES)
    return [
        DEAD_LETTER.dump_json(
            DeadLetter(
                partition=record.partition,
                offset=record.offset,
                received=timestamp(record.appended_ms),
                reason=reason,
                preview=record.value[:_PREVIEW_BYTES].decode(errors="replace"),
                base64=base64.b64encode(record.value[start : start + _PART_BYTES]).decode(),
                part=part,
                parts=len(starts),
            ),
            ensure_ascii=True,
        )
        for part, start in enumerate(starts, start=1)
    ]
