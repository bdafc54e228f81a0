"""An event is a frozen dataclass, in the past tense, whose first field is its `type` on the wire.

The string under each field is its description in the published schemas.
"""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

T = TypeVar("T")


class Event:
    __slots__ = ()
    type: str


@dataclass_transform(frozen_default=True, kw_only_default=True)
def frozen(cls: type[T]) -> type[T]:
    """Declare an event, or a value that events hold."""
    return dataclass(frozen=True, slots=True, kw_only=True)(cls)
