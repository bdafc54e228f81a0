from croupier.engine.events import AntePosted, BlindPosted
from tests.support.hands import no_limit


def test_preflop_opens_left_of_the_big_blind_and_later_streets_left_of_the_button():
    assert no_limit((1, 2), [100] * 4).check_round().check_round().turns == "CDAB" + "ABCD" + "A"


def test_heads_up_the_button_acts_first_only_preflop():
    assert no_limit((1, 2), [100, 100]).check_round().check_round().turns == "AB" + "BA" + "B"


def test_the_big_blind_keeps_the_option_to_raise():
    assert no_limit((1, 2), [100] * 3).play("call", "call").offered == {"fold", "check", "raise", "all_in"}


def test_b4_a_short_big_blind_does_not_lower_the_price():
    turn = no_limit((50, 100), [1_000, 60, 1_000]).turn
    assert (turn.call, turn.min_to) == (100, 200)


def test_b5_an_all_in_big_blind_never_gets_a_turn():
    hand = no_limit((10, 20), [100, 20, 100]).play("call", "call")
    assert hand.hand.board == "Ks9d7h"
    assert "B" not in hand.check_down().turns


def test_b6_an_ante_is_no_part_of_a_bet():
    assert no_limit((5, 10), [100] * 3, ante=5).play("raise 20", "fold", "fold").stacks == [90, 85, 125]


def test_b7_the_big_blind_is_posted_before_the_big_blind_ante():
    hand = no_limit((100, 200), [1_000, 300, 1_000], big_blind_ante=200)
    assert [(type(post), post.amount) for post in hand.events[1:3]] == [(BlindPosted, 200), (AntePosted, 100)]


def test_b8_a_player_short_of_the_ante_wins_that_much_from_each():
    hand = no_limit((5, 10), [100, 100, 5], ante=10, holes=["QcJd", "Jc8d", "AcAd"]).check_down()
    assert hand.stacks[2] == 15


def test_b9_heads_up_against_a_big_blind_shorter_than_the_small():
    hand = no_limit((50, 100), [1_000, 30])
    assert (hand.turns, hand.returned, hand.pots) == ("", {"A": 20}, [60])


def test_b9_heads_up_the_button_owes_only_what_the_short_big_blind_posted():
    hand = no_limit((50, 100), [1_000, 80])
    assert (hand.turn.player, hand.turn.call, hand.turn.min_to) == ("A", 30, None)
    assert hand.play("call").pots == [160]


def test_b10_both_blinds_are_all_in():
    hand = no_limit((50, 100), [40, 70])
    assert (hand.turns, hand.returned, hand.pots) == ("", {"B": 30}, [80])


def test_b12_a_big_blind_ante_is_dead_money_in_the_main_pot():
    hand = no_limit((100, 200), [1_000, 1_000, 50], big_blind_ante=200).play("all_in", "fold")
    assert (hand.pots, hand.returned) == ([350, 100], {"B": 100})
