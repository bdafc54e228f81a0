"""In seeded random states, a preview is what the dealer then does, and an act is offered if it can pass."""

from collections import Counter
from contextlib import closing
from dataclasses import replace
from functools import partial
from random import Random

import pytest

from croupier.contract.commands import COMMAND_TYPES
from croupier.contract.entries import read_entry
from croupier.decider.commands import ROOM, Sender, StreamKind
from croupier.decider.step import Opening
from croupier.log.location import Location
from croupier.log.records import Topic
from croupier.views.folds.changes import Changes
from croupier.views.folds.stream import StreamView
from croupier.views.previews import dry_run
from croupier.views.previews.offered import operators_commands
from croupier.views.previews.preview import preview_of
from croupier.views.queries.room import room_state
from croupier.views.store.database import Database
from croupier.views.store.packing import pack_stream, unpack_stream
from tests.support.backups import back_up, restore_into
from tests.support.lotteries import LOTTERY
from tests.support.quick import QUICK, size
from tests.support.whole_room import WholeRoom

PLAYERS = ["ana", "bo", "cy", "di", "ed", "flo", "gus"]
WITH_A_TICKET = ("ticket_returned", "player_placed", "place_revised")
STAFF = {
    kind: model for kind, model in COMMAND_TYPES.items() if model.sender in (Sender.OPERATOR, Sender.STAFF)
}


@pytest.fixture
def sqlite(tmp_path):
    """It stays empty, so the room's state comes from its records."""
    with closing(Database(Location(tmp_path), None)) as database:
        yield database


class PreviewedRoom(WholeRoom):
    def __init__(self, database, seed=1):
        self.chance, self.views, self.seen = Random(seed), {}, []
        self.database, self.rooms_records = database, []
        super().__init__(partitions=1)
        self.world = replace(self.world, new_seed=partial(self.chance.randbytes, 32))
        self.restart()

    @property
    def entries(self):
        return self.seen

    def settle(self):
        super().settle()
        for record in self.read(Topic.EVENTS)[len(self.seen) :]:
            self.seen.append(entry := read_entry(record.value))
            self.views.setdefault(entry.stream, StreamView()).fold(entry, record.value, Changes())
            self.rooms_records += [record] * (entry.stream == ROOM)

    def load(self, name):
        return unpack_stream(pack_stream(self.views.get(name, StreamView())))

    def preview(self, kind, **fields):
        command = COMMAND_TYPES[kind].model_validate({"id": "p", **fields})
        run = dry_run.DryRun(self.load, room_state(self.database, self.rooms_records), self.now_ms)
        return preview_of(command, run.run(command, lambda: [n for n in self.views if n[0] != "~"]), run)

    def offered(self, name):
        room = room_state(self.database, self.rooms_records)
        return operators_commands(dry_run.stream_of(name, self.load(name)), room, self.now_ms)

    def live(self, kind):
        views = {name: view for name, view in self.views.items() if getattr(view, kind)}
        return [name for name, view in views.items() if not view.state.closed]

    def open_more(self, name):
        pick, players = self.chance.choice, self.chance.sample(PLAYERS, self.chance.randint(3, 7))
        if len([table for table in self.live("table") if "~" not in table]) < 2:
            game = {"structure": "no_limit", "small_blind": 5, "big_blind": 10}
            terms = {"rake": {"percent": 5}, "players_cut": pick([True, False]), "action_seconds": 3_600}
            self.post("open_table", table=f"t{name}", seats=6, game=game, **terms)
            for player in players[:3]:
                self.post("sit_down", table=f"t{name}", player=player, chips=pick([50, 200]))
        if len(self.live("tournament")) < 2:
            terms = pick([{"bounty": 30}, {"ticket": {"value": 150}}, {"payouts": [50, 30, 20]}])
            terms |= {"guarantee": pick([0, 2_000]), "late_registration_levels": pick([0, 1, 1]), "seats": 3}
            cup = {"tournament": f"m{name}"}
            self.post("open_tournament", **cup, buy_in=100, fee=10, action_seconds=3_600, **terms)
            for player in players:
                self.post("register", **cup, player=player, ticket=pick([None, None, player]))
            if pick([True, True, False]):
                self.post("start_tournament", **cup)
        self.settle()

    def play(self):
        self.wait(self.chance.choice([0, 5, 5]))
        for table in self.live("table"):
            for _ in range(self.chance.randrange(3)):
                if (hand := self.views[table].state.hand) and hand.turn:
                    action = self.chance.choice(["fold", "call", "check", "all_in"])
                    self.ask("act", table=table, player=hand.turn.player, action=action)

    def random_act(self, kind):
        """The command's example, aimed at something in this room."""
        pick, model = self.chance.choice, STAFF[kind]
        fields = {name: value for name, value in model.example.items() if name not in ("id", "until")}
        wanted = {"player": pick(PLAYERS), "whole_room": pick([True, False, False]), "close_entries": True}
        wanted |= {"late_registration_levels": pick([0, 2]), "level": pick([1, 2]), "starts_at": None}
        if "case" in model.model_fields:
            holds = room_state(self.database, self.rooms_records).cases.holds
            suspect = (
                pick(list(holds)) if holds and kind not in ("hold_player", "compensate") else wanted["player"]
            )
            wanted |= {"player": suspect, "players": PLAYERS[:3], "amount": pick([1, 30]), "currency": "PLAY"}
        if not issubclass(model, Opening) and model.streams is not StreamKind.ROOM:
            kinds = [each for each in ("table", "tournament") if each in model.model_fields]
            fields = {name: value for name, value in fields.items() if name not in kinds}
            name = pick(self.live(where := pick(kinds)) or ["none"])
            view = self.views.get(name)
            wanted |= {where: name, "hand": (view and view.table and view.state.hands) or 1}
        return fields | {name: value for name, value in wanted.items() if name in model.model_fields}


def test_every_operators_preview_is_the_money_that_then_moves(sqlite):
    accepted, paying, waiting = set(), set(), set()
    for seed in range(size(6, quick=2)):
        room = PreviewedRoom(sqlite, seed)
        kinds = [*STAFF, "resume", "resume", "end_maintenance", "end_maintenance", "readmit_player"]
        kinds += ["release_player", "unlink_players", "exclude_player"]
        for step in range(90):
            room.open_more(f"-{step}")
            room.play()
            kind = room.chance.choice(kinds)
            if "confiscate" in accepted and "compensate" not in accepted and step % 2:
                kind = "compensate"  # By chance alone, it seldom comes while the case has money.
            fields = room.random_act(kind)
            preview, before = room.preview(kind, **fields), len(room.entries)
            offered = room.offered(fields.get("table") or fields.get("tournament") or ROOM)
            refusal = room.ask(kind, **fields)
            assert (preview.refusal and preview.refusal.code, preview.complete) == (refusal, True), kind
            has_no_button = issubclass(STAFF[kind], Opening) or (kind == "pause" and fields["whole_room"])
            assert refusal or kind in offered or has_no_button, kind
            moved, tickets = Counter(), []
            for event in (event for entry in room.entries[before:] for event in entry.events):
                if event.type == "money_moved":
                    moved[event.player, event.direction, event.currency, event.reason] += event.amount
                elif event.type == "ticket_issued" or (event.type in WITH_A_TICKET and event.ticket):
                    tickets.append(event.player)
            said = Counter({(w.player, w.direction, w.currency, w.reason): w.amount for w in preview.wallets})
            if any("cards decide" in wait.then for wait in preview.waits):
                assert said <= moved, (seed, step, kind)
            else:
                assert (said, [each.player for each in preview.tickets]) == (moved, tickets), (
                    seed,
                    step,
                    kind,
                )
            accepted |= set() if refusal else {kind}
            paying |= {kind} if said else set()
            waiting |= {kind} if preview.waits else set()
    assert "exclude_player" in paying & waiting
    if not QUICK:
        assert set(STAFF) - accepted == {"confirm_restore"}
        assert ("cancel_tournament" in paying, "close_table" in waiting) == (True, True)


def test_confirming_a_restore_pays_those_who_were_leaving_or_are_excluded(sqlite, tmp_path):
    room = PreviewedRoom(sqlite)
    room.table("t")
    room.wait(5)
    room.do("leave", table="t", player=room.streams["t"].table.hand.players[1].id)
    restore_into(room, back_up(room.log, tmp_path / "archive"), 1)
    room.restart()
    room.operate(
        "exclude_player", player=next(p for p, s in room.views["t"].state.seats.items() if not s.leaving)
    )
    (wait,) = room.preview("exclude_player", player="ana", by="olga", reason="r").waits
    assert wait.then.startswith("The room is held.")
    assert "confirm_restore" in room.offered(ROOM)
    preview = room.preview("confirm_restore", by="olga", reason="r")
    room.operate("confirm_restore")
    paid = {moved.player: moved.amount for moved in room.events("money_moved") if moved.reason == "cash_out"}
    assert ({row.player: row.amount for row in preview.wallets}, len(paid)) == (paid, 2)


def test_a_hand_that_needs_cards_is_said_to_be_unknown_and_is_not_guessed(sqlite):
    room = PreviewedRoom(sqlite)
    room.table("t")
    room.wait(5)
    for _ in range(2):
        room.do("act", table="t", player=room.streams["t"].table.hand.turn.player, action="all_in")
    last = room.streams["t"].table.hand.turn.player
    preview = room.preview("remove_player", table="t", player=last, by="olga", reason="r")
    assert preview.wallets == []
    assert [wait.then for wait in preview.waits] == [
        f"{last} leaves the table. Any money that follows is not yet known.",
        "The cards decide the rest, so any other amount is not yet known.",
    ]


@pytest.fixture
def major(sqlite):
    room = PreviewedRoom(sqlite)
    room.post("open_tournament", tournament="m", buy_in=100)
    for number in range(1_100):
        room.post("register", tournament="m", player=f"p{number}")
    room.do("start_tournament", tournament="m")
    return room


def test_a_large_field_is_totalled_whole_and_a_preview_that_is_cut_short_says_so(major, monkeypatch):
    monkeypatch.setattr(dry_run, "MAX_SECONDS", 600)
    preview = major.preview("cancel_tournament", tournament="m")
    assert (len(preview.wallets), preview.totals[0].amount, preview.complete) == (1_000, 110_000, True)
    major.views["m~1"] = StreamView()  # As if the message that opens the table were still on its way.
    assert not major.preview("cancel_tournament", tournament="m").complete
    monkeypatch.setattr(dry_run, "MAX_SECONDS", 0)
    assert not major.preview("pause", tournament="m", by="olga", reason="r").complete


def test_a_preview_tells_nothing_of_a_lotterys_draw_until_it_is_opened(sqlite):
    room, m = PreviewedRoom(sqlite), {"tournament": "m"}
    room.tournament("m", "ana bo", **LOTTERY)
    start = room.preview("register", **m, player="cy")
    assert [wait.then.partition(",")[0] for wait in start.waits] == ["The lottery starts"]
    assert [(house.prize_pool, house.adds, house.lottery_added) for house in start.house] == [(None, 0, 0)]
    assert [wallet.amount for wallet in room.preview("cancel_tournament", **m).wallets] == [110, 110]
    room.do("register", **m, player="cy")
    (drawn,), cancel = room.events("multiplier_drawn"), room.preview("cancel_tournament", **m)
    assert cancel.totals[0].amount == drawn.prize_pool + 30
    assert [(house.adds, house.lottery_added - house.lottery_kept) for house in cancel.house] == [
        (0, drawn.prize_pool - 300)
    ]
