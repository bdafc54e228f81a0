"""What the read models must say of the Pluribus hands, reckoned from the file with none of Croupier's code.

Every hand is six-handed no-limit at 50/100 with no rake, and its players are listed from the small blind.
"""

import math
import tomllib
from collections import Counter, defaultdict
from functools import cache


@cache
def reckon(text):
    """Each hand as its pot, board and nets, sorted; and each player's figures."""
    hands, counts = [], defaultdict(Counter)
    for hand in tomllib.loads(text).values():
        nets = _nets(hand)
        pot, board, deeds = _walk(hand)
        hands.append((pot, board, sorted(zip(hand["players"], nets, strict=True))))
        left = [did for did in deeds if not did["folded"]]
        for did, net in zip(deeds, nets, strict=True):
            did["showdown"] = int(len(left) > 1 and not did["folded"])
            did["won"] = int(did["showdown"] and net > -did["put in"])
            did.update(hands=1, net=net)
        for player, did in zip(hand["players"], deeds, strict=True):
            counts[player].update(did)
    return sorted(hands), {player: _figures(count) for player, count in counts.items()}


def _nets(hand):
    """The file splits an odd chip. At a table it goes to the first winner on the button's left."""
    nets, rounding = [], [math.floor, math.ceil]
    for before, after in zip(hand["starting_stacks"], hand["finishing_stacks"], strict=True):
        nets.append((rounding.pop()(after) if after % 1 else int(after)) - before)
    return nets


def _walk(hand):
    stacks, bets = hand["starting_stacks"], list(hand["blinds_or_straddles"])
    spent, deeds, board, raises = [0] * 6, [Counter() for _ in range(6)], "", 0
    for action in hand["actions"]:
        who, verb, *rest = action.split()
        if verb == "db":
            for seat, did in enumerate(deeds):
                spent[seat] += bets[seat]
                did["flop"] |= not did["folded"]
            bets, board = [0] * 6, board + rest[0]
        if verb not in ("f", "cc", "cbr"):
            continue
        seat = int(who[1:]) - 1
        did, raised, called = deeds[seat], verb == "cbr", verb == "cc" and max(bets) > bets[seat]
        if board:
            did.update(bets=raised, calls=called)
        else:
            did["asked"] = 1
            did["voluntary"] |= raised or called
            did["raised"] |= raised
            if raises == 1 and max(bets) < stacks[seat]:
                did["could 3-bet"], did["3-bet"] = 1, int(raised)
            raises += raised
        did["folded"] = int(verb == "f")
        bets[seat] = int(rest[0]) if raised else max(bets) if called else bets[seat]

    totals = [before + bet for before, bet in zip(spent, bets, strict=True)]
    for did, total in zip(deeds, totals, strict=True):
        did["put in"] = min(total, sorted(totals)[-2])  # What nobody matched goes back.
    return sum(did["put in"] for did in deeds), board, deeds


def _figures(count):
    def ratio(part, whole, scale=100):
        return round(scale * count[part] / count[whole], 2) if count[whole] else None

    return {
        "hands": count["hands"],
        "net": count["net"],
        "big_blinds_per_100": ratio("net", "hands", scale=1),
        "vpip": ratio("voluntary", "asked"),
        "pfr": ratio("raised", "asked"),
        "three_bet": ratio("3-bet", "could 3-bet"),
        "aggression": ratio("bets", "calls", scale=1),
        "went_to_showdown": ratio("showdown", "flop"),
        "won_at_showdown": ratio("won", "showdown"),
    }
