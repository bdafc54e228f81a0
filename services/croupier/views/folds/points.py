"""The points that a place in a tournament earns."""

import math

_SCORING_PERCENT = 15


def point_hundredths(place: int, entrants: int, buy_in: int) -> int:
    """Whole hundredths, so that sums are exact. Only the top 15% score, rounded up."""
    if 100 * (place - 1) >= _SCORING_PERCENT * entrants:
        return 0
    return round(1_000 * math.sqrt(entrants / place) * (1 + math.log10(buy_in / 100 + 0.25)))
