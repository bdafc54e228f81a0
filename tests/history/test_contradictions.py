"""A hand whose payouts add up is still no match if the rest of it is wrong."""

import pytest

from tests.support.histories import BOARD, PHH, STARS, edited, phh, stars, verdict

BLINDS = "a: posts small blind 10; b: posts big blind 20"


def walk(posts, folds, pot):
    """Everyone folds to the big blind, who is paid what the posts come to."""
    winner = posts.rpartition("; ")[2][0]
    play = "; ".join([posts, *(f"{player}: folds" for player in folds)])
    return stars(
        "a 100, b 100, c 100, d 100", f"{play}; {winner} collected {pot} from pot", f"{pot} | Rake 0"
    )


def antes(**amounts):
    return "; ".join(f"{player}: posts the ante {amount}" for player, amount in amounts.items())


@pytest.mark.parametrize(
    ("posts", "folds", "pot", "line", "message"),
    [
        (BLINDS.replace("10", "3"), "cda", 6, 7, "a posts 3: the small blind is 10"),
        (BLINDS.replace("10", "15"), "cda", 30, 7, "a posts 15: the small blind is 10"),
        (f"{antes(a=5, b=5, c=1, d=5)}; {BLINDS}", "cda", 36, 9, "c posts 1: the ante is 5"),
        (f"{antes(a=5, b=5, d=5)}; {BLINDS}", "cda", 35, 7, "c posts no ante: the ante is 5"),
        (BLINDS.replace("b:", "c:"), "dab", 20, 8, "c posts the big blind, which is due from b"),
        (
            BLINDS.replace("b:", "c:").replace("a:", "b:"),
            "dab",
            20,
            7,
            "b posts the small blind, which is due from a",
        ),
        ("c: posts big blind 20", "dab", 0, 7, "c posts the big blind, which is due from b"),
    ],
)
def test_forced_bets_of_the_wrong_size_or_from_the_wrong_seat(posts, folds, pot, line, message):
    found = verdict(walk(posts, folds, pot))
    assert (found.status, found.line, found.message) == ("illegal", line, message)


@pytest.mark.parametrize(
    ("hand", "old", "new", "status", "message"),
    [
        (STARS, "bets $4", "bets $4 and is all-in", "illegal", "Zoë is not all-in, and has 93 left"),
        (STARS, "won ($98)", "won ($89)", "mismatch", "the summary has Zoë win 89, but they collected 98"),
        (STARS, "and lost", "and won ($98)", "mismatch", "the summary has bo win 98, but they collected 0"),
        (STARS, "[Ks 9d 7h] [4c]", "[Ks 9d 8h] [4c]", "illegal", "the board so far is Ks9d7h, not Ks9d8h"),
        (STARS, "cy: folds", "cy: folds [Ac]", "illegal", "the Ac is dealt twice"),
        (STARS, "cy: folds", "cy: folds [2s]", "illegal", "the 2s is dealt twice"),
        (STARS, "Zoë: checks", "Zoë: checks\nZoë: shows [3c]", "illegal", "Zoë holds both AcAd and 3c"),
        (STARS, "Seat 3: cy ($80", "Seat 3: bo ($80 in chips)\nSeat 4: cy ($80", "unreadable", "one name"),
        (PHH, "p3 ????", "p3 ??Qd", "illegal", "the Qd is dealt twice"),
        (PHH, "'d db Ks9d7h',", "'p1 sm', 'd db Ks9d7h',", "illegal", "`p1 cbr 44`: Zoë has mucked"),
        (
            PHH,
            "players =",
            "winnings = [0, 100, 0]\nplayers =",
            "mismatch",
            "bo is recorded to win 100, and should win 0",
        ),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_hand_that_contradicts_itself(hand, old, new, status, message):
    found = verdict(edited(hand, old, new))
    assert found.status == status
    assert message in found.message


def test_a_needless_bet_is_still_held_to_the_stack():
    play = f"{BLINDS}; c: calls 15 and is all-in; a: folds; b: raises 880 to 900; {BOARD}"
    shown = "b: shows [Qc Qd]; c: shows [Ac Ad]; c collected 40 from pot"
    found = verdict(stars("a 100, b 100, c 15", f"{play}; {shown}", "40 | Rake 0"))
    assert (found.status, found.message) == ("illegal", "`b: raises 880 to 900`: b has too few chips")


def test_a_third_hole_card():
    found = verdict(phh("d dh p1 Ac, d dh p1 Ad, d dh p1 Ah, p3 f, p1 f"))
    assert (found.status, found.message) == ("illegal", "p1 holds both AcAd and Ah")
