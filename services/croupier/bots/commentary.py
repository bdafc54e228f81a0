"""A line for each hand and each knockout, for someone watching a terminal."""

from collections import Counter

from croupier.contract.entries import Entry
from croupier.engine.cards import split
from croupier.engine.events import HandEnded, PotDistributed, Showdown, StreetDealt
from croupier.tournament.events import PlayerEliminated, PlayerPlaced


class Commentary:
    def __init__(self) -> None:
        self._boards: dict[str, str] = {}

    def on(self, entry: Entry) -> list[str]:
        lines, shown, won = [], {}, Counter[str]()
        for event in entry.events:
            match event:
                case StreetDealt():
                    self._boards[entry.stream] = event.board
                case Showdown():
                    shown = {h.player: f" with {h.cards}, {h.rank.replace('_', ' ')}" for h in event.hands}
                case PotDistributed():
                    won.update(event.winners)
                case HandEnded():
                    board = " ".join(split(self._boards.pop(entry.stream, "")))
                    wins = [
                        f"{player} wins {chips:,}{shown.get(player, '')}" for player, chips in won.items()
                    ]
                    lines.append(f"hand {event.hand:<3} {board:<14}  {'; '.join(wins) or 'void'}")
                case PlayerEliminated():
                    lines.append(f"{event.player} is out, and {event.players_left} are left")
                case PlayerPlaced() if event.prize:
                    lines.append(
                        f"{event.player} finishes in place {event.place}, and is paid {event.prize:,}"
                    )
        return [f"{entry.stream:<16} {line}" for line in lines]
