"""Under which kinds and players the audit log finds an entry."""

from typing import Any

from croupier.contract.entries import Entry
from croupier.views.terms import AuditKind

_KINDS = {"command_rejected": AuditKind.REFUSAL, "command_repeated": AuditKind.REPEAT}
_OPERATORS_ACTS = frozenset(
    {"pause", "resume", "void_hand", "remove_player", "close_table", "cancel_tournament"}
)
# Every hand has these for players who did nothing but sit there. The list of hands finds those.
_ROUTINE = frozenset({"turn_started", "blind_posted", "ante_posted", "bet_returned", "cards_shown"})


def kinds_and_players(entry: Entry) -> tuple[dict[AuditKind, set[str]], set[str]]:
    """Each kind comes with the players whom it concerns: money and a timeout are only their owner's."""
    kinds: dict[AuditKind, set[str]] = {}
    players: set[str] = set()
    request = entry.request
    if _is_text(asked := request.get("type")) and (asked in _OPERATORS_ACTS or "by" in request):
        kinds[AuditKind.OPERATOR] = players
    if _is_text(request.get("player")):
        players.add(request["player"])
    for event in entry.events:
        if event.type in _ROUTINE:
            continue
        if event.type in _KINDS:
            kinds[_KINDS[event.type]] = players
        elif player := getattr(event, "player", None):
            players.add(player)
            if event.type == "money_moved":
                kinds.setdefault(AuditKind.MONEY, set()).add(player)
            elif getattr(event, "timed_out", False):
                kinds.setdefault(AuditKind.TIMEOUT, set()).add(player)
    return kinds, players


def _is_text(value: Any) -> bool:
    """The request of an invalid command promises nothing."""
    return isinstance(value, str) and 0 < len(value) <= 128 and "\0" not in value
