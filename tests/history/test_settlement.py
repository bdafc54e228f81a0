"""Another room may place rake and odd chips as it likes, and nothing else."""

import pytest

from tests.support.histories import phh, verdict

ROYAL_BOARD = "d db AsKsQs, d db Js, d db Ts"


def split_three_ways(stacks, **fields):
    """Three hands tie for a pot of 605, to which a fourth player gave 5."""
    deal = "d dh p2 2c3c, d dh p3 2d3d, d dh p4 2h3h"
    actions = f"{deal}, p3 cbr 200, p4 cc, p1 f, p2 cc, {ROYAL_BOARD}"
    blinds = {"blinds_or_straddles": [5, 10, 0, 0], "min_bet": 10}
    return verdict(phh(actions, [200] * 4, finishing_stacks=[195, *stacks], **blinds, **fields))


@pytest.mark.parametrize("stacks", [[202, 202, 201], [201, 202, 202], [201, 203, 201], [200, 200, 205]])
def test_odd_chips_go_where_the_room_put_them(stacks):
    found = split_three_ways(stacks)
    assert (found.status, found.stacks) == ("match", [195, *stacks])


def test_an_exact_split_is_matched_within_a_chip():
    found = split_three_ways([201.666667] * 3)
    assert (found.status, found.stacks) == ("match", [195, 202, 202, 201])


@pytest.mark.parametrize("stacks", [[200, 201, 204], [195, 205, 205], [202, 202, 202], [201.5] * 3])
def test_more_than_odd_chips_is_a_mismatch(stacks):
    found = split_three_ways(stacks)
    assert (found.status, found.stacks) == ("mismatch", [195, 202, 202, 201])


@pytest.mark.parametrize(
    ("stacks", "status"),
    [
        ([0, 141, 100], "match"),
        ([0, 150, 91], "match"),
        ([0, 144, 97], "match"),
        ([0, 151, 90], "mismatch"),
        ([1, 143, 97], "mismatch"),
    ],
)
def test_rake_may_come_from_any_pot(stacks, status):
    deal = "d dh p1 JcJd, d dh p2 AcAd, d dh p3 QcQd"
    actions = f"{deal}, p3 cbr 100, p1 cc, p2 cc, d db Ks9d7h, d db 4c, d db 2s"
    assert verdict(phh(actions, (100, 50, 100), finishing_stacks=stacks, _rake=9)).status == status


@pytest.mark.parametrize("stacks", [[77, 174, 0], [76, 175, 0]])
def test_a_winner_of_two_pots_may_get_the_odd_chip_of_the_first(stacks):
    deal = "d dh p1 AcAd, d dh p2 AhAs, d dh p3 QcQd"
    actions = f"{deal}, p3 cbr 100, p1 cc, p2 cc, d db Ks9d7h, d db 4c, d db 2s"
    found = verdict(phh(actions, (51, 100, 100), finishing_stacks=stacks))
    assert (found.status, found.stacks) == ("match", stacks)


def test_both_odd_chips_of_the_main_pot_may_go_to_one_who_also_shares_the_side_pot():
    deal = "d dh p2 2c3c, d dh p3 2d3d, d dh p4 2h3h"
    actions = f"{deal}, p3 cbr 37, p4 cbr 111, p1 f, p2 cc, {ROYAL_BOARD}"
    blinds = {"blinds_or_straddles": [5, 10, 0, 0], "min_bet": 10}
    found = verdict(phh(actions, (60, 111, 37, 300), finishing_stacks=[55, 114, 38, 301], **blinds))
    assert (found.status, found.stacks) == ("match", [55, 114, 38, 301])
