from croupier.engine.events import HandEnded, HandStarted, PlayerActed, TurnStarted
from croupier.table.events import DeadlineMoved, HandScheduled, PlayerSatOut, TimeBankUsed
from tests.support.tables import OPERATOR, TableUnderTest, types


def test_a_table_deals_by_itself_after_its_pause():
    table = TableUnderTest(1, 2, pause_seconds=5)
    assert table.room.advance(4.9) == []
    (entry,) = table.room.advance(0.1)
    assert (entry.command, types(entry)[0]) == (None, "hand_started")


def test_no_hand_is_dealt_if_a_player_leaves_during_the_pause():
    table = TableUnderTest(1, 2)
    table.do("sit_out", "p2")
    assert table.room.advance(60) == []


def test_without_auto_start_a_table_waits_for_start_hand():
    table = TableUnderTest(1, auto_start=False)
    assert table.refusal("start_hand").code == "not_enough_players"
    table.sit(2)
    assert table.room.advance(60) == []
    table.do("start_hand")
    assert table.refusal("start_hand").code == "hand_in_progress"


def test_a_timeout_checks_if_it_can_and_otherwise_folds():
    table = TableUnderTest(1, 2)
    table.deal()
    table.play("call")
    table.room.advance(30)
    table.play("bet 10")
    table.room.advance(30)
    assert [(a.player, a.action) for a in table.all(PlayerActed) if a.timed_out] == [
        ("p2", "check"),
        ("p1", "fold"),
    ]


def test_a_late_click_never_lands_on_a_later_turn():
    table = TableUnderTest(1, 2)
    table.deal()
    table.play("call")
    turn = table.last(TurnStarted).turn
    table.room.advance(30)
    assert table.last(TurnStarted).player == "p2"
    assert table.refusal("act", "p2", action="bet", to=500, turn=turn).code == "stale_turn"
    assert table.refusal("act", "p1", action="check").code == "out_of_turn"


def test_repeated_timeouts_sit_a_player_out_so_an_abandoned_table_comes_to_rest():
    table = TableUnderTest(1, 2)
    table.room.advance(3_600)
    assert [(out.player, out.timed_out) for out in table.all(PlayerSatOut)] == [("p1", True)]
    assert len(table.all(HandStarted)) == 3


def test_the_time_bank_runs_after_the_turns_time_and_is_charged_for_what_was_used():
    table = TableUnderTest(1, 2, time_bank_seconds=20)
    table.deal()
    table.room.advance(35)
    assert table.last(DeadlineMoved).reason == "time_bank"
    table.play("call", "check", "check")
    assert table.last(TimeBankUsed).seconds_left == 15
    table.room.advance(44.9)
    assert not table.last(PlayerActed).timed_out
    table.room.advance(0.1)
    assert (table.last(PlayerActed).timed_out, table.last(TimeBankUsed).seconds_left) == (True, 0)


def test_a_pause_stops_the_clock_and_a_resume_gives_the_full_time_again():
    table = TableUnderTest(1, 2)
    table.deal()
    table.room.advance(29)
    table.do("pause", **OPERATOR)
    assert table.room.advance(3_600) == []
    assert table.refusal("act", "p1", action="call").code == "paused"
    table.do("resume", **OPERATOR)
    assert table.room.advance(29.9) == []
    assert table.room.advance(0.1)[0].events[0].timed_out
    assert table.refusal("resume", **OPERATOR).code == "not_paused"


def test_hands_in_which_nobody_has_a_say_let_time_pass():
    table = TableUnderTest(pause_seconds=0, game={"structure": "no_limit", "small_blind": 5, "big_blind": 5})
    table.sit(1, 1_000)
    table.sit(2, 1)
    while not table.last(HandEnded).stacks["p2"]:
        table.do("top_up", "p2", chips=1)
    assert table.last(HandScheduled).at == "2026-01-01T00:00:01.000Z"
