"""`replay.py FILE` has PokerKit play each hand of a PHH file to its end, and prints how many there were."""

import sys
from pathlib import Path

from pokerkit import HandHistory

if __name__ == "__main__":
    hands = 0
    with Path(sys.argv[1]).open("rb") as file:
        for history in HandHistory.load_all(file):
            *_, state = history
            hands += not state.status
    print(hands)
