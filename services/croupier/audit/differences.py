"""Words how an event in the log differs from the one that the rules give."""

from dataclasses import fields, is_dataclass
from typing import Any

from pydantic_core import to_json

from croupier.decider.events import Event


def difference(logged: Event | None, due: Event | None) -> str:
    if logged is not None and type(logged) is type(due):
        return "; ".join(_members(logged.type, logged, due))
    return f"the log has {_spelt(logged)}, where the rules give {_spelt(due)}"


def _members(path: str, logged: Any, due: Any) -> list[str]:
    if logged == due:
        return []
    if type(logged) is not type(due) or not is_dataclass(logged):
        return [f"{path} is {to_json(logged).decode()}, where the rules give {to_json(due).decode()}"]
    names = [field.name for field in fields(logged)]
    return [line for n in names for line in _members(f"{path}.{n}", getattr(logged, n), getattr(due, n))]


def _spelt(event: Event | None) -> str:
    return "no more events" if event is None else to_json(event).decode()
