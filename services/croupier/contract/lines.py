"""A file of commands, one to a line, however an editor has saved it."""

import codecs
import io
from collections.abc import Iterator

from croupier.contract.commands import MAX_COMMAND_BYTES

_BLANK = b" \t\r\n\x1a"
_LIMIT = 2 * MAX_COMMAND_BYTES


def numbered_lines(source: io.BufferedReader) -> Iterator[tuple[int, bytes]]:
    """From UTF-8 or UTF-16, with any line endings. Too long a line is cut, but stays too long."""
    is_utf16 = source.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    text = io.TextIOWrapper(source, *(("utf-16", "replace") if is_utf16 else ("utf-8", "surrogateescape")))
    number = 0
    while line := text.readline(_LIMIT):
        number, rest = number + 1, line
        while len(rest) == _LIMIT and not rest.endswith("\n"):
            rest = text.readline(_LIMIT)
        if (
            record := line.encode(errors="surrogateescape")
            .strip()
            .removeprefix(codecs.BOM_UTF8)
            .strip(_BLANK)
        ):
            yield number, record
