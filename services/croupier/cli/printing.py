"""A record of the log as a line of standard output."""

import sys

from croupier.terminal import printable


def print_record(record: bytes) -> None:
    """Byte for byte, so that its hash can be checked. A terminal gets it made safe."""
    if sys.stdout.isatty():
        record = printable(record.decode(errors="replace")).encode()
    sys.stdout.buffer.write(record + b"\n")
    sys.stdout.buffer.flush()
