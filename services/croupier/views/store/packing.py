"""The packed values that the tables hold: a block's records, numbers, a list of entries, and a fold's state.

A record names the hash of the record before it, and a hash does not compress. So a block leaves that hash
out, in a stamp too, and a reader works it out again. Every fourth record keeps its hash, so that one record
can be read without hashing the whole block.
"""

import threading
from collections.abc import Sequence
from itertools import accumulate, pairwise

import zstandard
from msgspec import json, msgpack
from pydantic import TypeAdapter

from croupier.proof import chain
from croupier.views.folds.stream import StreamView

EntryKey = tuple[int, str, int]
"""An entry's time, stream and `seq`. The audit log is in this order."""

_LEVEL = 1
"""On entries, Zstandard's higher levels take longer and save nothing."""
_WHOLE_EVERY = 4
_LEFT_OUT = b"\0"
"""Stands for the hash. A record is JSON, which never holds this byte."""

_read_records = msgpack.Decoder(list[bytes]).decode
_read_numbers = msgpack.Decoder(list[int]).decode
_read_keys = msgpack.Decoder(list[EntryKey]).decode
_read_stream = TypeAdapter(StreamView).validate_json


class _ThisThread(threading.local):
    """Making a compressor takes longer than compressing most values, and no two threads may share one."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(_LEVEL).compress


_this_thread = _ThisThread()


def pack_records(records: Sequence[bytes]) -> bytes:
    shortened = [
        record.replace(chain.link(records[place - 1]).encode(), _LEFT_OUT) if place % _WHOLE_EVERY else record
        for place, record in enumerate(records)
    ]
    return _this_thread.compress(msgpack.encode(shortened))


class PackedRecords:
    def __init__(self, packed: bytes) -> None:
        self._records = _read_records(zstandard.decompress(packed))

    def __getitem__(self, place: int) -> bytes:
        """That record's exact bytes."""
        record = self._records[place]
        if _LEFT_OUT in record:
            record = self._records[place] = record.replace(_LEFT_OUT, chain.link(self[place - 1]).encode())
        return record


def pack_numbers(numbers: Sequence[int]) -> bytes:
    """As the differences between neighbours, which are small for offsets and for times."""
    return msgpack.encode([later - earlier for earlier, later in pairwise([0, *numbers])])


def unpack_numbers(packed: bytes) -> list[int]:
    return list(accumulate(_read_numbers(packed)))


def pack_keys(keys: Sequence[EntryKey]) -> bytes:
    return _this_thread.compress(msgpack.encode(keys))


def unpack_keys(packed: bytes) -> list[EntryKey]:
    return _read_keys(zstandard.decompress(packed))


def pack_stream(stream: StreamView) -> bytes:
    """Compressed, a table's state fits in its row on PostgreSQL, which makes each update much cheaper."""
    return _this_thread.compress(json.encode(stream))


def unpack_stream(packed: bytes) -> StreamView:
    stream = _read_stream(zstandard.decompress(packed))
    stream.saved_seq = stream.seq
    return stream
