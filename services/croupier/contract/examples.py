"""An example of every message, for the AsyncAPI document."""

from typing import Any

_TABLE = {"table": "t1"}
_ANA = {"table": "t1", "player": "ana"}
_CUP = {"tournament": "m1"}
_ENTRANT = {"tournament": "m1", "player": "ana"}
_OPERATOR = {"by": "floor-7", "reason": "A dispute over hand 12"}

_COMMANDS: dict[str, dict[str, Any]] = {
    "open_table": {**_TABLE, "seats": 6, "game": {"structure": "no_limit", "small_blind": 1, "big_blind": 2}},
    "sit_down": {**_ANA, "seat": 1, "chips": 200},
    "act": {**_ANA, "action": "raise", "to": 6, "turn": 1},
    "leave": _ANA,
    "top_up": {**_ANA, "chips": 50},
    "sit_out": _ANA,
    "sit_in": {**_ANA, "post_blind": True},
    "set_straddle": {**_ANA, "on": True},
    "resend_cards": _ANA,
    "start_hand": {**_TABLE, "button": 1, "hole_cards": {"ana": "AsKd", "bo": "????"}, "board": "Ks9d7h"},
    "supply_cards": {**_TABLE, "hole_cards": {"bo": "QhQd"}, "board": "4c2s"},
    "pause": _TABLE | _OPERATOR,
    "resume": _TABLE | _OPERATOR,
    "void_hand": _TABLE | _OPERATOR,
    "remove_player": _ANA | _OPERATOR,
    "close_table": _TABLE | _OPERATOR,
    "open_tournament": {**_CUP, "currency": "EUR", "buy_in": 2000, "fee": 200, "payouts": [50, 30, 20]},
    "register": _ENTRANT,
    "unregister": _ENTRANT,
    "rebuy": _ENTRANT,
    "add_on": _ENTRANT,
    "start_tournament": _CUP,
    "cancel_tournament": _CUP | _OPERATOR,
    "propose_deal": {**_CUP, "method": "icm"},
    "accept_deal": _ENTRANT,
    "decline_deal": _ENTRANT,
}
COMMANDS = {
    kind: {"id": f"c{number}", "type": kind, **fields}
    for number, (kind, fields) in enumerate(_COMMANDS.items(), start=1)
}

ENTRY = {
    "v": 1,
    "stream": "t1",
    "seq": 5,
    "at": "2026-12-25T20:00:00.123Z",
    "prev": "5f70bf18a086007016e948b04aed3b82103a36bea41755b6cddfaf10ace3c6ef",
    "command": "c3",
    "received": "2026-12-25T20:00:00.118Z",
    "request": COMMANDS["act"],
    "fingerprint": "3fa1c07b52de:m0J7xq1WcV8nHh2LzT5uYb4K",
    "events": [
        {
            "type": "player_acted",
            "player": "ana",
            "action": "raise",
            "to": 6,
            "all_in": False,
            "timed_out": False,
        },
        {
            "type": "turn_started",
            "player": "bo",
            "turn": 2,
            "actions": ["fold", "call", "raise", "all_in"],
            "call": 4,
            "min_to": 10,
            "max_to": 200,
            "deadline": "2026-12-25T20:00:30.123Z",
        },
    ],
}

HOLE_CARDS = {"table": "t1", "hand": 1, "seq": 4, "player": "ana", "cards": "AsKd"}

DEAD_LETTER = {
    "partition": 3,
    "offset": 812,
    "received": "2026-12-25T20:00:00.118Z",
    "reason": "a command is one JSON object",
    "preview": "[]",
    "base64": "W10=",
    "part": 1,
    "parts": 1,
}
