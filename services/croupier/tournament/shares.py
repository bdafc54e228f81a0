"""Sharing money out in whole units, so that the shares always add up to the amount."""

from collections.abc import Sequence

# Chances are whole numbers of this size: exact fractions grow to thousands of digits at a table of ten.
_CERTAIN = 1 << 160


def apportion(amount: int, weights: Sequence[int]) -> list[int]:
    """Round down, and give the spare units to the largest remainders, and among equals to the earliest."""
    total = sum(weights)
    parts = [divmod(amount * weight, total) for weight in weights]
    shares = [share for share, _ in parts]
    by_remainder = sorted(range(len(parts)), key=lambda index: -parts[index][1])
    for index in by_remainder[: amount - sum(shares)]:
        shares[index] += 1
    return shares


def by_chips(amount: int, least: int, stacks: Sequence[int]) -> list[int]:
    """Each gets the least, and the rest goes by chips."""
    return [least + share for share in apportion(amount - least * len(stacks), stacks)]


def half_equally(amount: int, stacks: Sequence[int]) -> list[int]:
    """Half in equal shares, and half by chips."""
    chips = sum(stacks)
    return apportion(amount, [chips + len(stacks) * stack for stack in stacks])


def by_icm(prizes: Sequence[int], stacks: Sequence[int]) -> list[int]:
    """The Independent Chip Model: each place goes to one of those left, with chances as their chips."""
    if not any(prizes):
        return [0] * len(stacks)
    worth = [0] * len(stacks)
    chances = {frozenset(range(len(stacks))): _CERTAIN}
    for prize in prizes:
        after: dict[frozenset[int], int] = {}
        for unplaced, chance in chances.items():
            chips = sum(stacks[player] for player in unplaced)
            for player in unplaced:
                takes_it = chance * stacks[player] // chips
                worth[player] += takes_it * prize
                rest = unplaced - {player}
                after[rest] = after.get(rest, 0) + takes_it
        chances = after
    return apportion(sum(prizes), worth)
