import pytest

from croupier.engine import Action, Post, PostKind
from tests.support.hands import fixed_limit, no_limit, pot_limit

DEEP = 100_000


def test_n1_the_least_raise_doubles_the_bet():
    assert no_limit((1, 2), [DEEP] * 3).check_round().play("bet 5").turn.min_to == 10


def test_n2_the_least_raise_adds_the_largest_raise():
    hand = no_limit((100, 200), [DEEP] * 4).check_round().play("bet 600", "raise 1600", "raise 3600")
    assert hand.turn.min_to == 5_600


def test_n3_it_is_the_last_raise_that_counts_and_not_the_total():
    assert no_limit((25, 50), [DEEP] * 6).play("raise 125", "raise 200", "raise 500").turn.min_to == 800
    assert no_limit((25, 50), [DEEP] * 6).play("raise 500").turn.min_to == 950


def two_short_all_ins():
    hand = no_limit((50, 100), [DEEP, 225, DEEP, 300, DEEP]).check_round()
    return hand.play("bet 100", "all_in", "call", "all_in", "call")


def test_n4_short_all_ins_add_up_to_reopen_the_betting():
    assert (two_short_all_ins().turn.player, two_short_all_ins().turn.min_to) == ("A", 300)
    assert two_short_all_ins().play("call").offered == {"fold", "call"}
    assert two_short_all_ins().play("raise 300").turn.min_to == 400


def test_n5_short_all_ins_lift_the_price_but_not_the_increment():
    hand = no_limit((50, 100), [DEEP, 600, 750, 900, DEEP]).check_round()
    assert hand.play("bet 300", "all_in", "all_in", "all_in").turn.min_to == 1_100


def test_n6_a_short_all_in_does_not_reopen_betting_for_the_limper():
    hand = no_limit(blinds=(2_000, 4_000), stacks=[DEEP, DEEP, DEEP, 7_500]).play("call", "all_in", "fold")
    assert hand.turn.min_to == 11_500
    assert hand.play("call").offered == {"fold", "call"}


def test_n7_a_check_counts_as_having_acted():
    hand = no_limit((50, 100), [DEEP, 120, DEEP]).check_round().play("check", "all_in")
    assert hand.turn.min_to == 120
    assert hand.play("call").offered == {"fold", "call"}


def test_n8_the_least_raise_is_never_lowered_to_the_other_stack():
    assert no_limit((10, 20), [1_000, 200]).play("raise 100", "raise 180").turn.min_to == 260


def test_n9_a_raise_need_not_be_a_multiple_of_the_blind():
    assert no_limit((50, 100), [DEEP] * 3).play("raise 225").turn.min_to == 350


def test_when_only_a_short_all_in_is_open_the_least_and_the_most_are_equal():
    turn = no_limit((50, 100), [DEEP, DEEP, 150]).turn
    assert (turn.min_to, turn.max_to) == (150, 150)


def test_all_in_is_a_call_when_no_opponent_can_put_in_more():
    hand = no_limit((5, 10), [100, 500]).play("all_in")
    assert hand.offered == {"fold", "call", "all_in"}
    before = len(hand.events)
    acted = hand.play("all_in").events[before]
    assert (acted.action, acted.to, acted.all_in) == (Action.CALL, 100, False)


def test_p1_the_first_to_act_may_raise_to_three_and_a_half_big_blinds():
    assert pot_limit((5, 10), [DEEP] * 3).turn.max_to == 35


def test_p2_the_pot_includes_the_players_own_call():
    assert pot_limit((100, 200), [DEEP] * 4).turn.max_to == 700
    assert pot_limit((100, 200), [DEEP] * 4).play("fold", "fold").turn.max_to == 600
    assert pot_limit((100, 200), [DEEP] * 4).play("raise 700").turn.max_to == 2_400


def test_p3_a_dead_or_short_blind_counts_in_full():
    assert pot_limit((100, 200), [DEEP] * 3, dead_small_blind=True).turn.max_to == 700
    assert pot_limit((100, 200), [DEEP, 100, DEEP]).turn.max_to == 700


def test_p4_a_pot_raise_after_the_flop():
    assert pot_limit((25, 50), [DEEP] * 2).check_round().play("bet 50").turn.max_to == 250


def test_pot_limit_counts_a_big_blind_ante_only_after_the_flop():
    hand = pot_limit((100, 200), [DEEP] * 3, big_blind_ante=200)
    assert hand.turn.max_to == 700
    assert hand.check_round().turn.max_to == 800


def test_g2_a_straddle_is_the_big_blind_for_preflop_sizing_and_acts_last():
    straddle = [Post(player="C", kind=PostKind.STRADDLE, amount=4)]
    assert pot_limit((1, 2), [DEEP] * 4, extras=straddle).turn.max_to == 15
    hand = no_limit((1, 2), [DEEP] * 4, extras=straddle)
    assert hand.turn.min_to == 8
    assert hand.check_round().turns == "DABC" + "A"
    assert hand.turn.min_to == 2


def test_f1_each_round_is_capped_at_four_bets():
    hand = fixed_limit((1, 2), [DEEP] * 2)
    for moves in (
        ["raise 4", "raise 6", "raise 8"],
        ["bet 2", "raise 4", "raise 6", "raise 8"],
        ["bet 4", "raise 8", "raise 12", "raise 16"],
    ):
        assert hand.play(*moves).offered == {"fold", "call"}
        hand.play("call")


def limit_flop(*left):
    """A bet size of 20, and this many chips left to each player."""
    return fixed_limit((10, 20), [chips + 20 for chips in left]).check_round()


def test_f2_half_a_bet_counts_as_a_full_one():
    assert limit_flop(15, DEEP, DEEP).play("all_in").turn.min_to == 35
    assert "raise" in limit_flop(DEEP, 15, DEEP).play("check", "all_in", "call").offered


def test_f3_less_than_half_a_bet_may_be_completed_but_reopens_nothing():
    hand = limit_flop(DEEP, 5, DEEP).play("check", "all_in")
    assert (hand.turn.min_to, hand.turn.max_to) == (20, 20)
    assert hand.play("call").offered == {"fold", "call"}


def test_f4_half_a_raise_reopens_the_betting_and_less_does_not():
    assert limit_flop(DEEP, 30, DEEP).play("bet", "all_in", "call").turn.min_to == 50
    assert limit_flop(DEEP, 25, DEEP).play("bet", "all_in", "call").offered == {"fold", "call"}


def test_f5_completing_goes_to_one_bet_above_the_last_full_wager_and_counts_once():
    hand = limit_flop(DEEP, 25, DEEP).play("bet", "all_in", "raise 40", "raise 60", "raise 80")
    assert hand.offered == {"fold", "call"}


def test_the_cap_is_a_setting_and_can_be_lifted_heads_up():
    assert fixed_limit((1, 2), [DEEP] * 3, cap=5).play(*["raise"] * 3).turn.min_to == 10
    assert fixed_limit((1, 2), [DEEP] * 2, cap_heads_up=False).play(*["raise"] * 9).turn.min_to == 22
    capped_three_ways = fixed_limit((1, 2), [DEEP] * 3, cap_heads_up=False).play(*["raise"] * 3, "fold")
    assert capped_three_ways.offered == {"fold", "call"}


@pytest.mark.parametrize(
    ("move", "code", "words"),
    [
        ("raise 9", "illegal_amount", "the least raise is to 10"),
        ("raise 101", "illegal_amount", "the greatest raise is to 100"),
        ("raise", "illegal_amount", "between 10 and 100"),
        ("call 7", "illegal_amount", "this call is to 6"),
        ("check", "illegal_action", "there is 5 to call; A may fold, call 5, raise to between 10 and 100"),
        ("bet 20", "illegal_action", "there is a bet already"),
    ],
)
def test_a_refusal_says_what_is_allowed(move, code, words):
    refusal = no_limit((1, 2), [100] * 3).play("raise 6").attempt(move)
    assert refusal.code == code
    assert words in refusal.message
