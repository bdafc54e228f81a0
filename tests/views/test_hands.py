from datetime import datetime

import pytest

from croupier.views.queries.entries import hand_entries
from croupier.views.queries.hands import HandOrder, find_hand, find_hands
from croupier.views.queries.paging import QueryError
from croupier.views.terms import Play
from tests.support.card_room import BOARD, OPERATOR, pick


def test_a_hand_has_its_pot_rake_board_nets_and_shown_cards(club):
    club.open("t", "ana bo cy", rake={"percent": 10, "cap": 5})
    club.deal("t", "raise 30, fold, call" + ", check" * 6, best="ana")
    club.deal("t", "raise 500, fold, fold")

    assert pick([find_hand(club.models, "t", n) for n in (1, 2)], "pot", "rake", "board", "net", "shown") == [
        (65, 5, BOARD, {"ana": 30, "bo": -5, "cy": -30}, {"cy": "QcQd", "ana": "AcAd"}),
        (25, 0, "", {"ana": 15, "bo": -5, "cy": -10}, {}),
    ]


def test_hands_are_found_by_player_table_time_and_pot(club):
    club.open("a", "ana bo")
    club.open("b", "bo cy", currency="EUR")
    club.tournament("m", "ana cy")
    club.shove()
    for minute, (table, chips) in enumerate([("a", 50), ("b", 200), ("a", 100), ("b", 20)], 1):
        club.wait_for(f"2026-01-01T00:0{minute}Z")
        club.win(table, "bo", chips)

    def pots(**filters):
        return pick(find_hands(club.models, **filters), "pot")

    since, until = (
        datetime.fromisoformat("2026-01-01T01:02+01:00"),
        datetime.fromisoformat("2026-01-01T00:04"),
    )
    assert pots() == [40, 200, 400, 100, 2_000]
    assert pots(player="ana") == [200, 100, 2_000]
    assert pots(table="b") == pots(currency="eur") == pots(player="bo", table="b") == [40, 400]
    assert pots(tournament="m") == pots(play=Play.TOURNAMENT) == [2_000]
    assert pots(since=since, until=until) == pots(player="bo", since=since, until=until) == [200, 400]
    assert pots(min_pot=100, max_pot=200) == [200, 100]
    assert pots(order=HandOrder.POT, player="cy") == [2_000, 400, 40]
    assert pots(player="Ana") == pots(player="ana\0") == pots(min_pot=10**30) == []
    with pytest.raises(QueryError, match="the least pot, 2, is above the greatest, 1"):
        pots(min_pot=2, max_pot=1)


def test_a_voided_hand_is_not_listed_but_its_entries_are_kept(club):
    club.open("t")
    club.deal("t", "raise 30")
    club.do("void_hand", table="t", **OPERATOR)
    assert (find_hand(club.models, "t", 1), find_hands(club.models).rows) == (None, [])
    assert len(hand_entries(club.models, "t", 1)) == 3
