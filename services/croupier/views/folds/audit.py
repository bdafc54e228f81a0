"""Under which kinds and players the audit log finds an entry."""

from collections.abc import Iterable
from typing import Any

from croupier.contract.commands import COMMAND_TYPES
from croupier.contract.entries import Entry
from croupier.contract.events import EVENT_TYPES
from croupier.decider.commands import Sender
from croupier.decider.events import Audience, AuditKind
from croupier.engine.events import HandEnded
from croupier.table.events import HandVoided
from croupier.views.terms import ANY

_OPERATORS_ACTS = {kind for kind, model in COMMAND_TYPES.items() if model.sender is Sender.OPERATOR}
_STAFF_COMMANDS = {kind for kind, model in COMMAND_TYPES.items() if model.sender is Sender.STAFF}
_NEVER_FILED = {
    kind
    for kind in EVENT_TYPES.values()
    if kind.traits.routine and not kind.traits.audit and "affected" not in {*dir(kind), *kind.__annotations__}
}


def kinds_and_players(entry: Entry) -> tuple[dict[AuditKind, set[str]], set[str]]:
    """Each kind comes with the players whom it concerns: money and a timeout are only their owner's."""
    kinds: dict[AuditKind, set[str]] = {}
    players: set[str] = set()
    request = entry.request
    asked = request.get("type")
    carries_out_an_act = asked == "room_notice" and request.get("player")
    is_act = _is_text(asked) and (
        asked in _OPERATORS_ACTS or (asked in _STAFF_COMMANDS and request.get("by"))
    )
    if is_act or carries_out_an_act:
        kinds[AuditKind.OPERATOR] = players
    is_routine = asked == "cut" and entry.refusal is None  # Every player sends one in every hand.
    if _is_text(request.get("player")) and not is_routine:
        players.add(request["player"])
    for event in entry.events:
        if type(event) in _NEVER_FILED:
            continue
        traits = event.traits
        named = [player] if not traits.routine and (player := getattr(event, "player", None)) else []
        named += getattr(event, "affected", ())
        players.update(named)
        if not traits.audit or (traits.audit_if and not getattr(event, traits.audit_if)):
            continue
        if traits.audience is Audience.SENDER:
            kinds[traits.audit] = players
        else:
            kinds.setdefault(traits.audit, set()).update(named)
    if HandVoided in map(type, entry.events):
        players.update(*(event.stacks for event in entry.events if isinstance(event, HandEnded)))
    return kinds, players


def touches_every_entrant(entry: Entry) -> bool:
    """Such an entry cannot name them all, since a record has a limit."""
    asked = entry.request.get("type")
    return asked in ("change_tournament", "set_clock") and not (entry.refusal or entry.repeated)


def mentions_of(entry: Entry, also_touched: Iterable[str] = ()) -> list[tuple[str, str]]:
    """Each kind and player under which the entry is found."""
    kinds, players = kinds_and_players(entry)
    players.update(also_touched)
    found = [(ANY, player) for player in players]
    for kind, concerned in kinds.items():
        keys = _operator_keys(entry) if kind is AuditKind.OPERATOR else {kind}
        found += [(key, player) for key in keys for player in (ANY, *concerned)]
    return found


def operator_key(act: str | None, by: str | None) -> str:
    """The kind under which operators' acts are found, narrowed by command, by operator, or by both."""
    return f"{AuditKind.OPERATOR}\n{act or ANY}\n{by or ANY}" if act or by else AuditKind.OPERATOR


def _operator_keys(entry: Entry) -> set[str]:
    act, by = (value if _is_text(value := entry.request.get(name)) else None for name in ("type", "by"))
    return {operator_key(each, who) for each in (None, act) for who in (None, by)}


def _is_text(value: Any) -> bool:
    """The request of an invalid command promises nothing."""
    return isinstance(value, str) and 0 < len(value) <= 128 and "\0" not in value
