"""A seeded random walk: the dealer accepts each command that a view offers, and refuses each other one."""

from collections import defaultdict
from random import Random

import pytest

from croupier.api.roles import Principal, Role
from croupier.contract.entries import read_entry
from croupier.log.records import Topic
from croupier.views.folds.changes import Changes
from croupier.views.folds.stream import StreamView
from croupier.views.offers import entrants_commands
from croupier.views.store.packing import pack_stream, unpack_stream
from croupier.views.table_view.table import WatchedTable
from tests.support.backups import back_up, restore_into
from tests.support.forging import OPERATOR
from tests.support.quick import size
from tests.support.whole_room import WholeRoom

PLAYERS = ["ana", "bo", "cy", "di", "ed"]
AT_A_TABLE = ["sit_down", "join_waiting_list", "leave_waiting_list"]
AT_A_TABLE += ["sit_in", "sit_out", "leave", "top_up", "show_cards"]
OF_AN_ENTRANT = ["register", "unregister", "rebuy", "add_on", "accept_deal", "decline_deal"]
STEPS = 900
ROOM_CODES = {None, "maintenance", "player_excluded", "room_held"}


class Walk(WholeRoom):
    """Follows the log as the API does, and remembers how each command that a view spoke of was answered."""

    def __init__(self, seed, folder):
        super().__init__(partitions=1)
        self.draw, self.folder, self.offset = Random(seed), folder, 0
        self.views, self.watched, self.answers = defaultdict(StreamView), {}, {}
        self.excluded, self.outcomes = set(), set()

    def answer(self, command):
        self.follow()
        self.latest = self.answers[command]
        return self.latest

    def follow(self):
        for record in self.log.read(Topic.EVENTS, {0: self.offset}):
            entry, self.offset = read_entry(record.value), record.offset + 1
            view = self.views[entry.stream]
            if entry.seq <= view.seq:
                continue
            self.answers[entry.command] = entry
            view.fold(entry, record.value, Changes())
            if entry.stream in self.watched:
                self.watched[entry.stream].follow(entry)
            elif view.table:
                self.watched[entry.stream] = WatchedTable(unpack_stream(pack_stream(view)).table, entry.seq)

    def expect(self, is_offered, kind, **fields):
        code = self.ask(kind, **fields)
        assert (code is None) == is_offered, (kind, fields, code)
        self.outcomes |= {(kind, is_offered), code}

    def try_at_table(self, table):
        self.follow()
        player, kind = self.draw.choice(PLAYERS), self.draw.choice([*AT_A_TABLE, "sit_down", "sit_in"])
        reader = Principal(player, (Role.PLAYER,), 0)
        view = self.watched[table].now().seen_by(reader, self.excluded, self.now_ms)
        is_offered, fields = kind in (view.you.commands if view.you else view.commands), {}
        if kind in ("sit_down", "top_up"):
            limits = view.buy_in if kind == "sit_down" else view.you and view.you.top_up
            fields["chips"] = self.draw.choice([limits.least, limits.most]) if is_offered else 1
            if is_offered:
                beyond = self.draw.choice([limits.least - 1, limits.most + 1]) or limits.most + 1
                self.expect(False, kind, table=table, player=player, chips=beyond)
            else:  # The dealer must refuse even the amount that it asks for.
                self.expect(False, kind, table=table, player=player, **fields)
                asked = self.latest.refusal.limits
                fields["chips"] = asked.least if asked else 1
        self.expect(is_offered, kind, table=table, player=player, **fields)

    def try_as_entrant(self, name):
        self.follow()
        player, kind = self.draw.choice(PLAYERS), self.draw.choice(OF_AN_ENTRANT)
        offered = entrants_commands(self.views[name].tournament, player, player in self.excluded)
        self.expect(kind in offered, kind, tournament=name, player=player)

    def play(self, table, *actions):
        self.follow()
        state = self.views[table].state
        if state and state.hand and (turn := state.hand.turn):
            self.ask("act", table=table, player=turn.player, turn=turn.turn, action=self.draw.choice(actions))
        else:
            self.wait(self.draw.choice([2, 2, 2, 70]))

    def upsets(self, **stream):
        """By step. Each lasts for a few dozen commands."""

        def exclude(kind):
            self.operate(kind, player="bo")
            self.excluded ^= {"bo"}

        def restore():
            restore_into(self, back_up(self.log, self.folder, hand_over=self.draw.random() < 0.5), 1)
            self.offset = 0
            self.restart()

        return {
            100: lambda: self.ask("pause", **stream, **OPERATOR),
            130: lambda: self.ask("resume", **stream, **OPERATOR),
            160: lambda: self.operate("begin_maintenance"),
            220: lambda: self.operate("end_maintenance"),
            250: lambda: exclude("exclude_player"),
            400: lambda: exclude("readmit_player"),
            420: restore,
            450: lambda: self.operate("confirm_restore"),
        }


@pytest.mark.parametrize("seed", range(size(3, quick=1, variable="CROUPIER_TEST_WALKS")))
def test_a_table_offers_exactly_what_the_dealer_accepts(seed, tmp_path):
    walk = Walk(seed, tmp_path / "archive")
    walk.table("t", "", seats=3, min_buy_in=50, max_buy_in=300, rathole_minutes=3)
    upsets = walk.upsets(table="t") | {
        550: lambda: walk.operate("change_table", table="t", big_blind=20),
        STEPS - 40: lambda: walk.operate("close_table", table="t"),
    }
    for step in range(STEPS):
        upsets.get(step, int)()
        if step % 3 == 0:
            walk.play("t", "fold", "call", "all_in")
        walk.try_at_table("t")
    assert walk.outcomes >= {(kind, is_offered) for kind in AT_A_TABLE for is_offered in (True, False)}
    assert walk.outcomes >= ROOM_CODES | {"table_closed", "seat_free", "buy_in_out_of_range"}
    assert walk.events("stack_remembered")


@pytest.mark.parametrize("seed", range(size(3, quick=1, variable="CROUPIER_TEST_WALKS")))
def test_an_entry_offers_exactly_what_the_dealer_accepts(seed, tmp_path):
    walk = Walk(seed, tmp_path / "archive")
    terms = {"re_entries": 1, "rebuy": {"limit": 2}, "add_on": {}, "late_registration_levels": 1}
    walk.tournament("m", "", max_entrants=7, **terms)

    def start():
        for player in PLAYERS[:4]:
            walk.ask("register", tournament="m", player=player)
        walk.do("start_tournament", tournament="m")

    upsets = walk.upsets(tournament="m") | {
        70: start,
        480: lambda: walk.ask("disqualify", tournament="m", player="cy", **OPERATOR),
        520: lambda: walk.wait(700),
    }
    for step in range(STEPS):
        upsets.get(step, int)()
        if step > 520 and step % 10 == 0:
            walk.ask("propose_deal", tournament="m")
            walk.play("m~1", "fold")
        if step % 5 == 0 and "m~1" in walk.watched:
            walk.try_at_table("m~1")
        walk.try_as_entrant("m")
    assert walk.outcomes >= {(kind, is_offered) for kind in OF_AN_ENTRANT for is_offered in (True, False)}
    assert walk.outcomes >= ROOM_CODES | {"player_barred", "entries_closed"}
