"""The formats, by name."""

from enum import StrEnum

from croupier.errors import CroupierError


class Format(StrEnum):
    PHH = "phh"
    OHH = "ohh"
    POKERSTARS = "pokerstars"

    @property
    def suffix(self) -> str:
        return {"phh": ".phhs", "ohh": ".ohh", "pokerstars": ".txt"}[self]

    @property
    def media_type(self) -> str:
        # A file of Open Hand History is a series of JSON objects, and so no JSON document itself.
        return "application/toml" if self is Format.PHH else "text/plain"


class CannotHoldError(CroupierError):
    """A format has no way to write a hand."""
