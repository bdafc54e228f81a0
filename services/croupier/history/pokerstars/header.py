"""The first line of a PokerStars hand: which game it is, and at what stakes."""

from croupier.engine import Structure
from croupier.history.amounts import SIGNS
from croupier.history.pokerstars import wording
from croupier.history.record import HandRecord
from croupier.history.verdicts import unreadable, unsupported


def begin_record(text: str, line: int) -> HandRecord:
    """A record with no players yet. In limit, its blinds are still the header's two bet sizes."""
    header = wording.HEADER.match(text)
    if header is None:
        raise unreadable("the hand has lost its beginning")
    rest = header["rest"]
    game = wording.GAME.search(rest)
    if game is None:
        if other := wording.OTHER_GAME.search(rest):
            raise unsupported(f"{other[0]} is another game")
        if wording.STAKES.search(rest):
            raise unsupported("the game is not hold'em")
        raise unreadable("the first line names no game: it may be cut short")
    if game["other"] or game["mixed"]:
        raise unsupported(f"{game[0]} is another game")
    stakes = wording.STAKES.search(rest, game.end())
    if stakes is None:
        if "button blind" in rest.lower():
            raise unsupported("the hand is played with a button blind")
        raise unreadable("the first line gives no stakes, such as ($1/$2): it may be cut short")

    signed = next((currency for currency, sign in SIGNS.items() if sign in stakes[0]), None)
    return HandRecord(
        structure=wording.LIMITS.get(game["limit"].title(), Structure.FIXED_LIMIT),
        small_blind=wording.amount(stakes["small"], line),
        big_blind=wording.amount(stakes["big"], line),
        players=[],
        button=0,
        postings=[],
        steps=[],
        lines=(),
        cap=wording.CAP,
        stake_cap=wording.amount(stakes["cap"], line) if stakes["cap"] else None,
        currency=stakes["currency"].upper() if stakes["currency"] else signed,
        number=header["number"],
    )
