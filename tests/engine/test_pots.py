from croupier.engine import Post, PostKind, Rake
from croupier.engine.events import PlayerActed, PotDistributed
from tests.support.hands import no_limit

TIED = ["AcQd", "AdQh", "AhQc"]


def test_s1_one_pot_for_each_all_in_level():
    hand = no_limit((1, 2), [50, 100, 200], holes=["AcAd", "QcQd", "JcJd"]).play("all_in", "call", "call")
    assert (hand.pots, hand.returned, hand.stacks) == ([150, 100], {"C": 100}, [150, 100, 100])
    assert [pot.pot for pot in hand.all(PotDistributed)] == [1, 0]


def test_s2_odd_chips_go_one_each_from_the_left_of_the_button():
    hand = no_limit((1, 2), [100] * 4, holes=[*TIED, "3c5d"]).check_down()
    assert hand.all(PotDistributed)[0].winners == {"A": 3, "B": 3, "C": 2}


def test_s3_each_pot_is_split_on_its_own():
    hand = no_limit((1, 2), [100, 100, 3, 100, 100], holes=[*TIED[:2], "3c5d", "3d5c", "3h5s"])
    hand.play("all_in", "call", "call", "call", "call", "bet 3", "call", "call", "fold").check_down()
    assert hand.pots == [15, 9]
    assert [stack - 94 for stack in hand.stacks[:2]] == [13, 11]


def test_s4_an_all_in_for_less_than_the_bet_is_a_call():
    hand = no_limit((10, 20), [1_000, 198]).play("raise 60", "raise 100", "raise 280", "all_in")
    last = hand.all(PlayerActed)[-1]
    assert (last.action, last.to, last.all_in) == ("call", 198, True)
    assert (hand.returned, hand.pots) == ({"A": 82}, [396])


def test_s5_an_uncalled_all_in_wins_the_blind():
    assert no_limit((5, 10), [100, 100]).play("all_in", "fold").stacks == [110, 90]


def test_s6_a_player_who_owes_nothing_against_all_ins_gets_no_turn():
    hand = no_limit((50, 100), [1_000, 1_000, 30]).play("all_in", "fold")
    assert (hand.turns, hand.returned, hand.pots) == ("CA", {"B": 50}, [90, 40])
    assert hand.all(PotDistributed)[0].winners == {"B": 40}


def test_s7_the_odd_chip_goes_to_the_high_half():
    # B in the rule is first left of the button, so here the rule's B is A, and its A is B.
    holes = ["Ah3d", "Ac3c", "TdJh"]
    hand = no_limit((1, 2), [100] * 3, holes=holes, board="2c4c7hKsQc", hi_lo=True)
    hand.play("raise 5", "call", "call", "bet 44", "call", "fold").check_down()
    assert hand.pots == [103]
    assert hand.all(PotDistributed)[0].winners == {"B": 77, "A": 26}


def test_a_side_pot_is_halved_only_if_one_of_its_own_contenders_has_a_low():
    hand = no_limit((1, 2), [10, 50, 50], holes=["Ah3d", "KhKd", "QhJd"], board="2c4d7hKsQc", hi_lo=True)
    assert hand.play("all_in", "call", "call").stacks == [15, 95, 0]


def test_a_folded_player_gets_back_what_no_live_player_matched():
    entry = [Post(player="C", kind=PostKind.ENTRY, amount=100)]
    hand = no_limit((50, 100), [1_000, 30, 1_000], extras=entry).play("fold")
    assert (hand.returned, hand.pots) == ({"C": 50}, [90, 40])


def test_g1_rake_comes_off_the_main_pot_first_up_to_the_cap():
    hand = no_limit((5, 10), [1_060, 1_459, 1_459], rake=Rake(percent=4.5, cap=150))
    hand.play("all_in", "call", "call")
    assert [(pot.amount, pot.rake) for pot in reversed(hand.all(PotDistributed))] == [(3_180, 143), (798, 7)]


def test_rake_rounds_half_to_even():
    rakes = [
        no_limit((1, blind), [100] * 2, rake=Rake(percent=5)).check_down().events[-2].rake
        for blind in (25, 35)
    ]
    assert rakes == [2, 4]


def test_no_flop_no_drop():
    hand = no_limit((50, 100), [1_000] * 2, rake=Rake(percent=10)).play("raise 300", "fold")
    assert hand.stacks == [1_100, 900]
