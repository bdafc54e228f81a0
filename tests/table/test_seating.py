import pytest

from croupier.decider.money import MoneyMoved
from croupier.engine.events import HandEnded, HandStarted, PlayerActed, PotDistributed
from croupier.table.events import PlayerSeated
from tests.support.tables import OPERATOR, TableUnderTest, types


def test_sitting_down_debits_and_leaving_credits():
    table = TableUnderTest(currency="eur")
    table.sit(1, 200, id="buy")
    table.do("leave", "p1", id="go")
    moves = [(m.direction, m.amount, m.currency, m.reason, m.cause) for m in table.all(MoneyMoved)]
    assert moves == [("debit", 200, "EUR", "buy_in", "buy"), ("credit", 200, "EUR", "cash_out", "go")]


@pytest.mark.parametrize(
    ("player", "fields", "code", "words"),
    [
        ("new", {"seat": 1}, "seat_taken", "free seats: 2, 3"),
        ("new", {"seat": 4}, "no_such_seat", "from 1 to 3"),
        ("new", {"seat": 0}, "no_such_seat", "from 1 to 3"),
        ("p1", {"seat": 2}, "already_seated", "has seat 1"),
        ("new", {"chips": 99}, "buy_in_out_of_range", "the least buy-in is 100"),
        ("new", {"chips": 1_001}, "buy_in_out_of_range", "the greatest buy-in is 1000"),
    ],
)
def test_a_seat_is_refused_with_what_is_allowed(player, fields, code, words):
    table = TableUnderTest(1, seats=3, min_buy_in=100, max_buy_in=1_000)
    refusal = table.refusal("sit_down", player, **{"chips": 500, **fields})
    assert refusal.code == code
    assert words in refusal.message


def test_free_seats_are_drawn_until_the_table_is_full():
    table = TableUnderTest()
    for number in range(9):
        table.do("sit_down", f"x{number}", chips=100)
    drawn = [seated.seat for seated in table.all(PlayerSeated)]
    assert sorted(drawn) == list(range(1, 10)) != drawn
    assert table.refusal("sit_down", "late", chips=100).code == "table_full"


def test_no_table_holds_more_chips_than_json_can_count():
    assert TableUnderTest(1, chips=2**53 - 1).refusal("sit_down", "p2", chips=1).code == "too_many_chips"


def test_a_player_who_leaves_in_mid_hand_is_folded_at_their_turn_and_credited_at_its_end():
    table = TableUnderTest(1, 2, 3)
    table.deal()
    assert types(table.do("leave", "p2", id="go")) == ["player_leaving"]
    table.play("call")
    assert (table.last(PlayerActed).player, table.last(PlayerActed).action) == ("p2", "fold")
    assert len(table.money) == 3
    table.fold_out()
    assert (table.money[-1], table.last(MoneyMoved).cause) == (("p2", "credit", 995), "go")


def test_a_player_who_leaves_all_in_stays_live():
    table = TableUnderTest(1, 2)
    table.deal()
    table.play("all_in")
    table.do("leave", "p1")
    table.play("fold")
    assert table.money[-1] == ("p1", "credit", 1_010)


def test_a_top_up_in_mid_hand_waits_for_the_hand_to_end():
    table = TableUnderTest(1, 2, max_buy_in=1_500)
    table.deal()
    assert "at most 500 can be added" in table.refusal("top_up", "p1", chips=501).message
    assert types(table.do("top_up", "p1", chips=500, id="more")) == ["top_up_deferred"]
    assert table.refusal("top_up", "p1", chips=1).code == "top_up_pending"
    table.fold_out()
    assert (table.money[-1], table.last(MoneyMoved).cause) == (("p1", "debit", 500), "more")
    table.deal()
    assert table.last(HandStarted).stacks == {"p1": 1_495, "p2": 1_005}


def test_a_busted_player_is_never_topped_up_unasked():
    table = TableUnderTest(1, 2)
    table.deal()
    table.play("all_in", "call")
    assert table.room.advance(60) == []
    (busted,) = [player for player, chips in table.last(HandEnded).stacks.items() if not chips]
    assert types(table.do("top_up", busted, chips=100)) == ["chips_added", "money_moved", "hand_scheduled"]


def test_a_table_closes_after_its_hand_and_its_books_balance():
    table = TableUnderTest(1, 2, rake={"percent": 5, "cap": 3})
    table.deal()
    table.play("raise 100", "call")
    assert types(table.do("close_table", **OPERATOR)) == ["table_closing"]
    assert table.refusal("sit_down", "late", chips=100).code == "table_closed"
    assert types(table.play("fold"))[-1] == "table_closed"
    assert table.last(PotDistributed).rake == 3
    assert table.money[2:] == [("p1", "credit", 1_097), ("p2", "credit", 900)]
    assert table.refusal("sit_down", "late", chips=100).code == "table_closed"


def test_an_operator_removes_a_player_with_their_chips():
    table = TableUnderTest(1)
    assert table.refusal("remove_player", "p1").code == "invalid_command"
    assert table.do("remove_player", "p1", **OPERATOR).request["by"] == "floor-7"
    assert table.money[-1] == ("p1", "credit", 1_000)
    assert table.refusal("leave", "p1").code == "unknown_player"


def test_a_voided_hand_returns_every_bet_blind_and_ante():
    game = {"structure": "no_limit", "small_blind": 5, "big_blind": 10, "ante": 1, "big_blind_ante": 10}
    table = TableUnderTest(1, 2, 3, game=game)
    table.deal()
    table.play("raise 50", "fold", "call", "bet 100")
    voided = table.do("void_hand", **OPERATOR)
    assert [event.amount for event in voided.events if event.type == "bet_returned"] == [6, 161, 51]
    assert set(table.last(HandEnded).stacks.values()) == {1_000}
    assert table.refusal("void_hand", **OPERATOR).code == "no_hand"
