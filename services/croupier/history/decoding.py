"""Bytes to text, a piece at a time, in whichever encoding a poker client or an editor chose."""

import codecs
import io
from collections.abc import Iterator
from typing import BinaryIO

_PIECE_BYTES = 1 << 16
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OR_WINDOWS = "croupier.windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Deciding byte by byte suits a stream, and a file that two clients have appended to.
codecs.register_error(_OR_WINDOWS, _as_windows_1252)


def decode(source: BinaryIO) -> Iterator[str]:
    """The text, with every line ending as a newline, and with no byte-order mark even in the middle."""
    piece = source.read(_PIECE_BYTES)
    encoding = _encoding(piece)
    characters = codecs.getincrementaldecoder(encoding)(_OR_WINDOWS if encoding == "utf-8" else "replace")
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    while piece:
        yield _tidy(decoder.decode(piece))
        piece = source.read(_PIECE_BYTES)
    yield _tidy(decoder.decode(b"", final=True))


def _tidy(text: str) -> str:
    """Drop what only marks a file's ends, and undo the no-break spaces of a copy from a web page."""
    return text.replace("\ufeff", "").replace("\x1a", "").replace("\0", "").replace("\xa0", " ")


def _encoding(start: bytes) -> str:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[:512:2], start[1:512:2]
    if odd.count(0) > len(odd) // 2 > even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) // 2 > odd.count(0):
        return "utf-16-be"
    return "utf-8"
