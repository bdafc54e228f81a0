"""The lines of PokerStars text that bear on a hand.

Names may hold anything, so each pattern is anchored at the end of its line. That also shuts out chat,
whose lines end in a quotation mark.
"""

import re
from decimal import Decimal

from croupier.engine import PostKind, Structure
from croupier.history.amounts import Amount, exact
from croupier.history.verdicts import quoted, unreadable

LIMITS = {"No Limit": Structure.NO_LIMIT, "Pot Limit": Structure.POT_LIMIT, "Limit": Structure.FIXED_LIMIT}
POSTS = {
    "the ante": PostKind.ANTE,
    "small blind": PostKind.SMALL,
    "big blind": PostKind.BIG,
    "straddle": PostKind.STRADDLE,
}
BOTH_BLINDS = "small & big blinds"
CAP = 4
"""The site's most bets in a round of limit, unless only two players are left."""
MAX_LINE = 500


def _money(name: str) -> str:
    # The sign is whatever is no digit: a euro that was decoded wrongly on its way here is three letters.
    return rf"[^\s\d(\[/.,+-]{{0,8}}(?P<{name}>\d[\d,.']{{0,24}})(?<![,.])(?: ?[€$£])?"


HEADER = re.compile(r"PokerStars[^#]*#(?P<number>\w+):\s*(?:\{.*\}\s*)?(?P<rest>.*)", re.I)
GAME = re.compile(
    r"(?P<other>6\+ |Split |Short Deck |Showtime |Swap )?Hold.{0,3}em,? "
    r"(?P<limit>No Limit|Pot Limit|(?:Fixed )?Limit)(?P<mixed> Pre-Flop)?",
    re.I,
)
OTHER_GAME = re.compile(r"(?:\d Card )?(?:Omaha|Stud|Razz|Draw|Badugi|Courchevel|Fusion)(?: Hi/Lo)?", re.I)
STAKES = re.compile(
    rf"(?:\(|, )(?:ante [\d,]+, )?{_money('small')}/{_money('big')}(?:/{_money('ante')})?"
    rf"(?: - {_money('cap')} Cap)?[ -]*(?P<currency>[A-Z]{{3}})?\s*\)",
    re.I,
)
BUTTON = re.compile(r"Seat #(\d{1,2}) is the button$")
OTHER_CAP = re.compile(r"Betting is capped at (\d{1,4}) bets")
SEAT = re.compile(
    rf"Seat (?P<seat>\d{{1,2}}): (?P<name>.+) \({_money('stack')}(?: in chips)?(?:, [^()]*)?\)"
    r"(?P<away>(?: is sitting out)? out of hand.*| is sitting out)?"
)
AWAY = re.compile(r"(?P<name>.+?)(?::? sits out|:? is sitting out| will be allowed to play after the button)")

ACTION = re.compile(
    r"(?P<name>.+): (?:"
    r"(?P<folds>folds)(?: \[(?P<folded>[^\]]*)\])?|(?P<checks>checks)"
    rf"|calls {_money('calls')}|bets {_money('bets')}|raises (?:{_money('by')} )?to {_money('to')}"
    rf"|posts (?P<post>{'|'.join([*POSTS, BOTH_BLINDS])}) {_money('posted')}"
    r"|shows \[(?P<shows>[^\]]*)\](?: \(.*\))?|(?P<mucks>mucks)(?: hand)?(?: \[(?P<mucked>[^\]]*)\])?"
    r")(?P<all_in> and is all.in)?(?: and has reached the \S+ cap)?(?: \(disconnect\))?"
)
BROKEN_ACTION = re.compile(r"(?P<name>.+): (?:fold|check|call|bet|raise|post|show)s\b.*")
STREET = re.compile(r"\*\*\* (?P<street>[A-Z][A-Z -]*) \*\*\*(?P<before>.*?)(?:\[(?P<cards>[^\[\]]*)\])?")
BRACKETED = re.compile(r"\[([^\[\]]*)\]")
DEALT = re.compile(r"Dealt to (?P<name>.+) \[(?P<cards>[^\[\]]*)\]")
RETURNED = re.compile(rf"Uncalled bet \({_money('amount')}\) returned to (?P<name>.+)")
COLLECTED = re.compile(
    rf"(?P<name>.+) collected {_money('amount')} from (?:the )?(?:main |side )?pot(?:-\d+)?"
)
CASHED_OUT = re.compile(r"(?P<name>.+) cashed out the hand for [^\"]*")

TOTAL = re.compile(rf"Total pot {_money('pot')}(?P<rest>.*)")
DEDUCTION = re.compile(rf"\| (?:Rake|Jackpot) {_money('amount')}")
BOARD = re.compile(r"Board \[(?P<cards>[^\]]*)\]")
SUMMARY_SEAT = re.compile(r"Seat (?P<seat>\d{1,2}): (?P<rest>.*)")
SUMMARY_CARDS = re.compile(r"\b(?P<verb>showed|mucked) \[(?P<cards>[^\]]*)\]")
SUMMARY_WON = re.compile(rf"\b(?:won|collected) \({_money('amount')}\)")

_GROUPED = re.compile(r"\d{1,3}(?:(?:,\d\d)*(?:[,']\d{3})+)(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"(?:\d+|\d{1,3}(?:\.\d{3})+),\d\d?")
_PLAIN = re.compile(r"\d+(?:\.\d\d?)?|0\.\d+")


def amount(text: str, line: int) -> Amount:
    """`1,250.50`, or `1.250,50` as a tracker abroad exports it. `1.250` could be either."""
    if _GROUPED.fullmatch(text):
        plain = text.replace(",", "").replace("'", "")
    elif _DECIMAL_COMMA.fullmatch(text):
        plain = text.replace(".", "").replace(",", ".")
    elif _PLAIN.fullmatch(text):
        plain = text
    else:
        raise unreadable(f"{quoted(text)} is no clear amount: write it like 1250 or 1,250.50", line)
    try:
        return exact(Decimal(plain))
    except ValueError as error:
        raise unreadable(f"{quoted(text)} {error}", line) from None
