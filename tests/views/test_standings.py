from croupier.views.queries.tournaments import standings, tournament_state, tournaments
from croupier.views.terms import TournamentStatus
from tests.support.card_room import OPERATOR, pick

LEVELS = [
    {"small_blind": 5, "big_blind": 10, "minutes": 10, "break_minutes": 5},
    {"small_blind": 10, "big_blind": 20, "minutes": 10},
]


def summary(club, *names):
    return pick([tournament_state(club.models, "m").tournament], *names)[0]


def test_registration_moves_the_pool_and_the_provisional_prizes(club):
    club.tournament("m", "", payouts=[70, 30], guarantee=250, start=False)
    assert tournament_state(club.models, "m").prizes == ()
    for player in ("ana", "bo", "cy", "dee"):
        club.do("register", tournament="m", player=player)
    club.do("unregister", tournament="m", player="bo")

    assert summary(club, "status", "entries_open", "entrants", "prize_pool") == ("registering", True, 3, 300)
    assert pick(tournament_state(club.models, "m").prizes, "amount") == [210, 90]
    assert pick(standings(club.models, "m"), "player", "place") == [("ana", 1), ("cy", 1), ("dee", 1)]
    club.do("register", tournament="m", player="bo")
    assert pick(standings(club.models, "m"), "player", "entry")[-1] == ("bo", 5)


def test_the_level_and_the_clock_through_a_pause_and_a_break(club):
    def clock():
        return summary(club, "level", "paused", "on_break", "clock_until", "clock_seconds_left")

    club.tournament("m", "ana bo", levels=LEVELS)
    assert clock() == (1, False, False, "2026-01-01T00:10:00.000Z", None)
    club.advance(60)
    club.do("pause", tournament="m", **OPERATOR)
    assert clock() == (1, True, False, None, 540)
    club.advance(60)
    club.do("resume", tournament="m", **OPERATOR)
    club.advance(540)
    assert clock() == (1, False, True, "2026-01-01T00:16:00.000Z", None)
    club.advance(300)
    assert clock() == (2, False, False, "2026-01-01T00:26:00.000Z", None)
    assert summary(club, "game").big_blind == 20


def test_those_playing_stand_by_chips_and_those_out_have_no_place_until_entries_close(club):
    club.tournament("m", "ana bo cy dee eve", late_registration_levels=1, levels=LEVELS)
    for player in ("eve", "dee"):
        club.do("remove_player", tournament="m", player=player, **OPERATOR)
    club.advance(2)
    club.play("m~1", "fold, fold")
    stacks = club.events("hand_ended")[0].stacks
    seats = {event.player: event.seat for event in club.events("player_assigned")}

    rows = standings(club.models, "m").rows
    assert pick(rows[:3], "place", "chips") == [(1, 1_005), (2, 1_000), (3, 995)]
    assert all((r.chips, r.table, r.seat) == (stacks[r.player], "m~1", seats[r.player]) for r in rows[:3])
    assert pick(rows[3:], "player", "status", "place") == [("dee", "out", None), ("eve", "out", None)]
    assert summary(club, "players_left", "average_stack") == (3, 1_000)

    club.advance(900)
    rows = standings(club.models, "m").rows
    assert pick(rows[3:], "player", "status", "place") == [("dee", "placed", 4), ("eve", "placed", 5)]
    assert summary(club, "entries_open") is False


def test_a_rebuy_brings_an_entry_back_and_a_re_entry_has_a_place_of_its_own(club):
    club.tournament("m", "ana bo", late_registration_levels=1, re_entries=1, rebuy={}, levels=LEVELS)
    for command in ("rebuy", "register"):
        busts = len(club.events("player_eliminated"))
        while len(club.events("player_eliminated")) == busts:
            club.shove()
        assert summary(club, "players_left") == 1
        club.do(command, tournament="m", player=club.events("player_eliminated")[-1].player)
        assert pick(standings(club.models, "m"), "status") == ["playing", "playing"]
    assert summary(club, "entrants", "players_left", "average_stack", "prize_pool") == (3, 2, 2_000, 400)

    while not club.events("tournament_ended"):
        club.shove()
    assert pick(standings(club.models, "m"), "place", "prize") == [(1, 400), (2, 0), (3, 0)]
    assert sorted(pick(standings(club.models, "m"), "entry")) == [1, 2, 3]


def test_the_list_is_latest_first_and_filtered(club):
    club.finish("z", "ana bo", labels=["winter"])
    club.advance(1)
    club.tournament("a", "ana bo")
    club.do("cancel_tournament", tournament="a", **OPERATOR)
    club.advance(1)
    club.tournament("k", "ana bo", labels=["winter"])

    assert pick(tournaments(club.models), "tournament", "status", "players_left") == [
        ("k", "running", 2),
        ("a", "cancelled", 0),
        ("z", "ended", 0),
    ]
    assert pick(tournaments(club.models, label="winter"), "tournament") == ["k", "z"]
    assert pick(tournaments(club.models, status=TournamentStatus.ENDED), "tournament") == ["z"]
    assert pick(standings(club.models, "a"), "status", "chips", "place") == [("out", 0, None)] * 2
    assert tournament_state(club.models, "a").prizes == ()
    assert tournament_state(club.models, "k~1") is None
