from croupier.engine.events import CardsNeeded, CardsShown, Showdown, StreetDealt
from tests.support.hands import no_limit


def shown(hand):
    (showdown,) = hand.all(Showdown)
    return "".join(each.player for each in showdown.hands), "".join(showdown.mucked)


def to_the_river(*holes, **others):
    return (
        no_limit((1, 2), [100] * len(holes), holes=holes, **others).check_round().check_round().check_round()
    )


def test_with_no_river_bet_the_first_live_player_shows_first_and_the_beaten_muck():
    assert shown(to_the_river("QcQd", "JcJd", "AcAd").check_round()) == ("AC", "B")


def test_the_last_river_aggressor_shows_first():
    assert shown(to_the_river("QcQd", "AcAd", "JcJd").play("bet 2", "call", "raise 6", "call", "call")) == (
        "CAB",
        "",
    )


def test_a_bet_on_the_turn_does_not_set_the_order():
    hand = no_limit((1, 2), [100] * 3, holes=["AcAd", "QcQd", "JcJd"]).check_round().check_round()
    assert shown(hand.play("check", "bet 2", "call", "call").check_round()) == ("A", "BC")


def test_a_hand_that_ties_is_shown():
    assert shown(to_the_river("AcQd", "AdQh").check_round()) == ("BA", "")


def test_a_hand_that_loses_the_high_is_shown_for_its_low():
    hand = to_the_river("KhKd", "Ah3d", "8h3s", board="2c4d7hKsQc", hi_lo=True).check_round()
    assert shown(hand) == ("AB", "C")
    assert [(each.rank, each.low) for each in hand.all(Showdown)[0].hands] == [
        ("three_of_a_kind", None),
        ("high_card", "7432A"),
    ]


def test_with_a_player_all_in_every_hand_is_shown_before_the_rest_of_the_board():
    hand = no_limit((1, 2), [100, 200], holes=["JcJd", "AcAd"]).play("all_in", "call")
    order = [type(event) for event in hand.events if isinstance(event, CardsShown | StreetDealt)]
    assert order == [CardsShown] * 2 + [StreetDealt] * 3
    assert shown(hand) == ("BA", "")


def test_nothing_is_shown_while_two_others_can_still_bet():
    hand = no_limit((1, 2), [100, 100, 10], holes=["AcAd", "QcQd", "JcJd"]).play("all_in", "call", "call")
    assert not hand.check_round().check_round().all(CardsShown)
    assert shown(hand.check_round()) == ("ABC", "")


def test_a_player_left_alone_wins_unseen_even_after_a_fold_with_no_bet():
    hand = to_the_river("JcJd", "AcAd").play("fold")
    assert (hand.all(Showdown), hand.stacks) == ([], [102, 98])


def test_a_missing_street_is_asked_for_once_and_play_goes_on_when_it_comes():
    hand = no_limit((1, 2), [100] * 2, board="").check_round()
    hand.go_on()
    assert hand.all(CardsNeeded) == [CardsNeeded(street="flop")]
    hand.cards.board = "Ks9d7h"
    hand.go_on()
    assert hand.turn.player == "B"
