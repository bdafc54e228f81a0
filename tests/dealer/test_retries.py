from tests.support.tables import GAME, OPERATOR, TableUnderTest, types

DAY = 24 * 3600


def test_a_repeat_gets_only_command_repeated():
    table = TableUnderTest()
    first, again = table.sit(1, id="c"), table.sit(1, "1000", id="c")
    assert types(again) == ["command_repeated"]
    assert (again.repeated.seq, again.repeated.accepted, len(table.money)) == (first.seq, True, 1)


def test_a_refusal_is_final_too():
    table = TableUnderTest(1)
    table.refusal("sit_down", "bo", seat=1, chips=10, id="c")
    table.do("leave", "p1")
    assert table.send("sit_down", "bo", seat=1, chips=10, id="c").repeated.accepted is False


def test_an_id_reused_for_other_content_is_refused_and_the_first_still_stands():
    table = TableUnderTest()
    table.sit(1, id="c")
    assert table.refusal("sit_down", "p1", seat=1, chips=5, id="c").code == "id_reused"
    assert table.sit(1, id="c").repeated.accepted


def test_other_cards_under_the_same_id_are_other_content():
    table = TableUnderTest(1, 2, cards="supplied")
    table.do("start_hand", hole_cards={"p1": "AsAd"}, id="c")
    assert table.refusal("start_hand", hole_cards={"p1": "KsKd"}, id="c").code == "id_reused"


def test_an_id_is_remembered_for_a_day_even_after_the_table_closes():
    table = TableUnderTest()
    table.sit(1, id="c")
    table.do("close_table", **OPERATOR)
    table.room.advance(DAY)
    assert table.sit(1, id="c").repeated
    table.room.advance(1)
    assert table.refusal("sit_down", "p1", seat=1, chips=1_000, id="c").code == "table_closed"
    assert table.refusal("open_table", seats=2, game=GAME).code == "id_taken"


def test_an_acts_id_is_remembered_through_the_next_hand():
    table = TableUnderTest(1, 2)
    table.deal()
    table.do("act", "p1", action="fold", id="c")
    table.next_hand()
    assert table.send("act", "p1", action="fold", id="c").repeated
    table.deal()
    assert not table.send("act", "p1", action="fold", id="c").repeated


def test_an_expired_command_is_refused_unless_it_is_a_repeat():
    table, expires = TableUnderTest(), "2026-01-01T01:00:10+01:00"
    table.sit(1, id="c", expires=expires)
    table.room.advance(11)
    assert table.sit(1, id="c", expires=expires).repeated
    assert table.refusal("leave", "p1", expires=expires).code == "expired"


def test_a_refusal_for_a_stream_not_yet_opened_is_chained_like_any_entry():
    room = TableUnderTest().room
    refused = room.send({"type": "leave", "table": "t2", "player": "ana"})
    opened = room.send({"type": "open_table", "table": "t2", "seats": 2, "game": GAME})
    assert (refused.refusal.code, refused.seq, opened.accepted, opened.seq) == ("unknown_table", 1, True, 2)


def test_tables_and_tournaments_share_one_id_space():
    room = TableUnderTest().room
    assert room.send({"type": "open_tournament", "tournament": "t1"}).refusal.code == "id_taken"
    assert (
        room.send({"type": "register", "tournament": "t1", "player": "a"}).refusal.code
        == "unknown_tournament"
    )
    assert (
        room.send({"type": "open_table", "table": "m1~1", "seats": 2, "game": GAME}).refusal.code
        == "invalid_command"
    )
