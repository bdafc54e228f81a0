"""Nothing that was not shown can be read in the events, snapshots, refusals, logs, metrics or read models."""

import base64
import json
import logging
import zlib
from collections import Counter
from contextlib import closing
from random import Random

import prometheus_client
import pytest
import zstandard
from msgspec import structs

from croupier.dealer import metrics
from croupier.dealer.checkpoints import MARKER_KEY, Checkpoints
from croupier.decider.refusals import Code, Refusal
from croupier.engine.cards import DECK
from croupier.log.records import Topic, Write
from croupier.projector.direct import catch_up
from croupier.proof import key_files, vault
from croupier.proof.keys import Keys
from croupier.proof.seals import BrokenSealError, labelled
from croupier.proof.vault import KeyVault, open_for_audit
from croupier.streams.snapshots import Streams
from croupier.table.commands import Act
from croupier.table.decide import RULES
from croupier.views.store import schema
from croupier.views.store.database import Database
from tests.support.cutting import CuttingRoom
from tests.support.forging import OPERATOR, Forgery
from tests.support.leaks import LeakSearch
from tests.support.models import stored_entries

PLAYERS = ("ana", "bo", "cy")
TABLES = ("t1", "t2", "cut", "supplied")


class Night(CuttingRoom):
    """Four tables, with every mishap that might spill a card."""

    def __init__(self, monkeypatch):
        super().__init__(keys=None)  # The fixed keys are all one key, so the audit key would open every deck.
        self.random, self.monkeypatch = Random(1), monkeypatch
        self.vault = KeyVault(self.keys)
        self.search, self._searched = LeakSearch(self.vault.open, self.vault.committed_seed), 0
        work = self.room.dealer.work

        def measured(**settings):
            metrics.observe(done := work(**settings), self.room.now_ms)
            return done

        self.room.dealer.work = measured
        for table in TABLES:
            cards = "supplied" if table == "supplied" else "shuffled"
            self.seat(table, auto_start=False, cards=cards, players_cut=table == "cut")

    def deck(self, name):
        table = self.stream(name).table
        return self.vault.open(name, table.hands, table.hand.started.seats, table.sealed)

    def deal(self, table):
        for seat in list(self.stream(table).table.seats.values()):
            if not seat.chips:
                self.send("top_up", table=table, player=seat.player, chips=200)
            if seat.sitting_out:
                self.send("sit_in", table=table, player=seat.player)
        cards = "".join(self.random.sample(DECK, 11))
        holes = {player: cards[4 * place :][:4] for place, player in enumerate(PLAYERS)}
        supplied = {"button": 1, "hole_cards": holes, "board": cards[12:]} if table == "supplied" else {}
        if supplied and self.random.random() < 0.05:
            self.muddle("start_hand", table, holes["ana"], cards[12:])
        if table == "cut":
            if self.random.random() < 0.05:
                self.send("void_deck", table=table, **OPERATOR)
            self.cut(*self.random.sample(PLAYERS, 2), table=table)
        self.send("start_hand", table=table, **supplied)

    def play_out(self, table):
        while hand := self.stream(table).table.hand:
            if self.random.random() < 0.05:
                self.mishap(table, hand.turn.player)
            else:
                actions = hand.turn.actions
                self.act(self.random.choices((*actions[:2], actions[-1]), (10, 16, 1))[0], table)

    def mishap(self, table, player):
        deck = self.deck(table)
        match self.random.randrange(5):
            case 0:
                self.wait(30)
            case 1:
                self.send("void_hand", table=table, **OPERATOR)
            case 2:
                self.send("resend_cards", table=table, player=player)
            case 3:
                with self.monkeypatch.context() as patched:
                    patched.setitem(RULES, Act, lambda *given: {}[deck.seed, deck.holes["ana"]])
                    self.act(table=table)
            case 4:
                self.muddle("supply_cards", table, deck.holes["ana"], deck.board)

    def muddle(self, kind, table, hole, board):
        """True cards, in commands that are refused."""
        for fields in (
            {"hole_cards": {hole: "ana"}},
            {"hole_cards": {hole: hole}},
            {"hole_cards": {"ana": hole, "bo": hole}},
            {"hole_cards": {"ana": hole, "bo": hole}, "id": "again"},
            {"hole_cards": {"ana": f"{hole} x"}},
            {"hole_cards": hole},
            {"board": f"{hole} {board}"},
            {"cards": hole},
            {"mucked": [hole]},
        ):
            self.send(kind, table=table, **fields)

    def run(self, rounds):
        """It ends with a hand in play at each table."""
        for number in range(rounds + 1):
            for table in TABLES:
                self.deal(table)
            if number % 25 == 0 or number == rounds:
                self.search_the_log()
            for table in TABLES if number < rounds else ():
                self.play_out(table)
        return self

    def search_the_log(self):
        """Snapshots are searched as they lie, and again as a dealer opens them."""
        for record in self.log.read(Topic.EVENTS, {0: self._searched}):
            self.search.follow(record.value)
            self._searched = record.offset + 1
        self.room.dealer.work(checkpoint=True)
        latest = {record.key: record for record in self.log.read(Topic.SNAPSHOTS, {0: 0})}
        parts, checkpoints = (
            {key: record.value for key, record in latest.items()},
            Checkpoints(0, self.keys.deck),
        )
        streams = Streams()
        list(checkpoints.load_parts(checkpoints.read_marker(latest[MARKER_KEY]), parts, streams))
        for table in TABLES:
            self.search.search("snapshots", streams.snapshots[table], table)
        for content in parts.values():
            self.search.search("snapshots", content)

    def leaks(self, database, caplog):
        catch_up(self.log, database)
        records = set(self.records)
        # The packed blocks hold the log's own records, which have been searched already.
        assert {entry.record for entry in stored_entries(database)} == records
        with database.reading() as connection:
            for table in set(schema.metadata.tables.values()) - {schema.packed_blocks}:
                for row in connection.execute(table.select()).mappings():
                    for cell in row.values():
                        if isinstance(cell, str | bytes) and cell not in records:
                            content = cell.encode() if isinstance(cell, str) else cell
                            if content.startswith(zstandard.FRAME_HEADER):
                                content = zstandard.decompress(content)
                            self.search.search("read models", content, row.get("stream"), row.get("hand"))
        self.search.search("logs", "\n".join(map(logging.Formatter().format, caplog.records)).encode())
        self.search.search("metrics", prometheus_client.generate_latest())
        return self.search.leaks


@pytest.fixture
def night(monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "croupier")
    return Night(monkeypatch)


@pytest.fixture
def database(embedded_room):
    with closing(Database(embedded_room)) as database:
        yield database


@pytest.mark.slow
def test_a_thousand_hands_leak_nothing(night, database, caplog):
    assert night.run(250).leaks(database, caplog) == set()

    events = [event for record in night.records for event in json.loads(record)["events"]]
    seen = Counter(event.get("code", event["type"]) for event in events)
    assert seen["hand_ended"] >= 1_000 < night.search.unshown_hands
    mishaps = ("hand_voided", "cards_resent", "cards_conflict", "invalid_command", "id_reused")
    assert all(seen[kind] for kind in ("cut_received", "slots_opened", "deck_voided")), seen
    assert all(seen[kind] for kind in ("showdown", "cards_shown", "cards_not_accepted", *mishaps)), seen
    assert caplog.text.count("failed with KeyError") == seen["internal_error"] > 0
    assert b'code="cards_conflict"' in prometheus_client.generate_latest()


class TestTheSearchFindsAPlantedLeak:
    @pytest.mark.parametrize(
        ("spell", "kind"),
        [
            (lambda deck: deck.hole("bo"), "card"),
            (lambda deck: f"the river will be {deck.board[-2:]}", "card"),
            (lambda deck: base64.b64encode(deck.hole("bo").encode()).decode(), "card"),
            (lambda deck: deck.salt("bo"), "salt"),
            (lambda deck: deck.seed.hex(), "seed"),
            (lambda deck: repr(deck.seed), "seed"),
            (lambda deck: base64.b64encode(b"x" + deck.seed).decode(), "seed"),
        ],
    )
    def test_in_a_log_line_however_it_is_spelt(self, night, database, caplog, spell, kind):
        logging.getLogger("croupier.table").debug("dealt %s", spell(night.run(1).deck("t1")))
        assert night.leaks(database, caplog) == {("logs", kind)}

    def test_of_a_slots_salt_or_of_the_next_decks_seed(self, night, database, caplog):
        ahead = night.run(1).stream("cut").table.next_deck.committed
        seed = night.vault.committed_seed("cut", ahead.hand, ahead.sealed)
        logging.getLogger("croupier.table").debug("%s %s", night.deck("cut").proofs("bo")[0].salt, seed.hex())
        assert night.leaks(database, caplog) == {("logs", "salt"), ("logs", "seed")}

    def test_in_a_refusal(self, night, database, caplog, monkeypatch):
        refusal = Refusal(Code.NO_HAND, f"not with {night.run(1).deck('t1').hole('ana')}")
        monkeypatch.setitem(RULES, Act, lambda *given: refusal)
        night.act()
        night.search_the_log()
        assert night.leaks(database, caplog) == {("refusals", "card")}

    def test_in_an_event_whose_seal_hides_nothing(self, database, caplog, monkeypatch):
        monkeypatch.setattr(vault, "seal", lambda ring, secret, place: labelled(ring.active, secret))
        monkeypatch.setattr(vault, "unseal", lambda ring, sealed, place: base64.b64decode(sealed[13:]))
        assert {("events", "seed"), ("snapshots", "seed")} <= Night(monkeypatch).run(1).leaks(
            database, caplog
        )

    def test_in_a_snapshot_that_is_only_compressed(self, night, database, caplog):
        packed = zlib.compress(json.dumps(night.run(1).deck("t1").holes).encode())
        night.log.append([Write(Topic.SNAPSHOTS, 0, b"planted", packed)])
        night.search_the_log()
        assert night.leaks(database, caplog) == {("snapshots", "card")}

    def test_in_a_metric(self, night, database, caplog, request):
        gauge = prometheus_client.Gauge("planted", "A leak.", ["cards"])
        request.addfinalizer(lambda: prometheus_client.REGISTRY.unregister(gauge))
        gauge.labels(night.run(1).deck("t1").hole("cy")).set(1)
        assert night.leaks(database, caplog) == {("metrics", "card")}

    def test_in_a_read_model(self, night, database, caplog):
        night.deal("t1")
        player = night.stream().table.hand.turn.player
        folded = json.dumps({player: night.deck("t1").hole(player)})
        night.act("fold")
        night.play_out("t1")
        catch_up(night.run(0).log, database)
        with database.writing() as connection:
            connection.execute(schema.hands.update().values(shown=folded))
        assert night.leaks(database, caplog) == {("read models", "card")}


def test_the_audit_key_opens_no_hand_in_progress(night):
    auditors = key_files.held_by(key_files.KeyRole.AUDITOR, night.run(10).keys)
    seats, in_play, opened = {}, {}, 0
    for entry in Forgery(night.records).entries:
        table = entry["stream"]
        for event in entry["events"]:
            if event["type"] in ("hand_started", "hand_ended"):
                seats[table] = event.get("seats") or seats[table]
                in_play[table] = event["type"] == "hand_started"
            elif event["type"] == "deck_committed":
                sealed = f"{auditors.audit.active}:{event['sealed'].partition(':')[2]}"
                with pytest.raises(BrokenSealError):
                    KeyVault(Keys(deck=auditors.audit)).committed_seed(table, event["hand"], sealed)
            elif "sealed" in event:
                # Under the audit key's own id, so that it is the key that fails, and not just its label.
                sealed = f"{auditors.audit.active}:{event['sealed'].partition(':')[2]}"
                if in_play[table]:
                    with pytest.raises(BrokenSealError):
                        open_for_audit(auditors, table, event["hand"], seats[table], sealed)
                else:
                    opened += bool(open_for_audit(auditors, table, event["hand"], seats[table], sealed).holes)
    assert opened == 10 * len(TABLES)
    assert all(in_play.values())
    marker = [record for record in night.log.read(Topic.SNAPSHOTS, {0: 0}) if record.key == MARKER_KEY][-1]
    relabelled = auditors.audit.active.encode() + marker.value[len(night.keys.deck.active) :]
    with pytest.raises(BrokenSealError):
        Checkpoints(0, auditors.audit).read_marker(structs.replace(marker, value=relabelled))
