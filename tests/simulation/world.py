"""The production dealer, tables and tournaments, with bots, under faults that all follow from one seed."""

import heapq
import json
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

from msgspec import structs

from croupier.bots.crowd import Crowd
from croupier.bots.plan import Plan
from croupier.client.outgoing import OutgoingCommand, prepare_command
from croupier.contract.entries import read_entry
from croupier.contract.records import read_hole_cards
from croupier.dealer.batch import RoundLimit
from croupier.dealer.clock import WrongClockError
from croupier.dealer.dealer import Dealer, Environment
from croupier.decider.time import DAY_MS, HOUR_MS, milliseconds
from croupier.log.interface import LeaseLostError
from croupier.log.records import Topic
from croupier.proof.keys import Keys
from tests.simulation import senders
from tests.simulation.faulty_log import Crash, FaultyLog
from tests.simulation.table_checker import MOVES_MONEY

STORM_STEPS = 250
MOST_STEPS = 20_000
ENDINGS = ("crash before", "crash after", "unknown, and done", "unknown, and not done", "freeze")


def random_plan(random):
    clock = {"action_seconds": random.choice((2, 10)), "time_bank_seconds": random.choice((0, 3))}
    length = random.choice(({"hands": 2}, {"minutes": 0.2}))
    levels = [{"small_blind": blind // 2, "big_blind": blind, **length} for blind in (200, 600)]
    return Plan(
        tables=2,
        players=random.randint(2, 5),
        hands=5,
        entrants=random.randint(3, 8),
        table={**clock, "pause_seconds": random.choice((0, 1))},
        tournament={**clock, "seats": random.randint(2, 4), "chips": 1_000, "levels": levels},
    )


def with_senders_settings(plan, random):
    def merged(settings, hook):
        return {
            name: value
            for each in (settings, *senders.from_each(hook, random))
            for name, value in each.items()
        }

    table, tournament = merged(plan.table, "table_settings"), merged(plan.tournament, "tournament_settings")
    return replace(plan, hands=12, table=table, tournament=tournament)


class Simulation:
    def __init__(self, seed, *, fencing=True):
        self.random = random = Random(seed)
        self.now_ms = 1_800_000_000_000
        self.log = FaultyLog(random.randint(1, 4), lambda: self.now_ms, random, self._fate)
        self.log.fencing = fencing
        plan = random_plan(random)
        if seed % 3 == 0:
            plan = replace(plan, flights=2, entrants=plan.entrants + 3)
        elif seed % 7 in (0, 2, 4):
            plan = replace(plan, lottery=True)
        self.has_senders = seed % 2 == 1
        """Half of the seeds leave the bots alone, and so every table of theirs must finish by itself."""
        self.crowd = Crowd(with_senders_settings(plan, random) if self.has_senders else plan, random)
        self.seen = senders.Seen(plan.tournament_id)
        self.rate = random.choice((0.01, 0.03, 0.08))
        self.checkpoint_bytes = random.choice((1, 3_000, 30_000))
        self.dealers = dict.fromkeys(range(random.randint(1, 3)))
        self.skews = dict.fromkeys(self.dealers, 0)
        self.limits = {number: RoundLimit() for number in self.dealers}
        self.recovery_bytes = random.choice((20_000, 2_000_000))
        self.log.max_commit_bytes = random.choice((None, 40_000))
        self.busy = set()
        self.published = Counter()
        """How often each (stream, id) was put on the log."""
        self._answered, self._moving_money = 0, []
        self.faults = Counter()
        self.steps = 0
        self._in_flight, self._order = [], count()
        self.earlier_cards = []
        """The card records of the entries that a restore has brought."""
        self.keeps_order = True
        """Whether every entry is on the partition on which it was decided."""
        self._follow_the_log()

    def run(self):
        with self._seeded_secrets():
            self.keys = Keys.generate()
            for command in self.crowd.begin():
                self._publish(command, self.log.partition_of(command.stream))
            self._play()
            self._retry_days_later()
        return self

    def _play(self):
        """Until the bots have finished and all is answered. The faults stop after a while, so they must."""
        quiet = 0
        # A small round may hold only a part of a checkpoint, so a few rounds with no answer prove no loss.
        while self.crowd.open or self._in_flight or quiet < (3 if self._all_is_answered() else 50):
            if self.steps > MOST_STEPS:
                raise AssertionError(f"play does not finish at {sorted(self.crowd.open)}")
            quiet = 0 if self._step() or self.steps < STORM_STEPS else quiet + 1

    def _retry_days_later(self):
        """Some commands that move money come again, perhaps to dealers that have to recover first."""
        self.now_ms += self.random.choice((25 * HOUR_MS, 29 * DAY_MS))
        if self.random.random() < 0.5:
            self.log.rebalance()
        for command in self.random.choices(self._moving_money, k=8):
            self._publish(command, None)
        self._play()

    def _follow_the_log(self):
        everything = dict.fromkeys(range(self.log.partitions), 0)
        self._events, self._cards = (
            self.log.follow(topic, everything) for topic in (Topic.EVENTS, Topic.CARDS)
        )

    def _seeded_secrets(self):
        chance, stack = Random(self.random.random()), ExitStack()
        source = SimpleNamespace(urandom=chance.randbytes, token_bytes=chance.randbytes)
        source.token_hex = lambda size: chance.randbytes(size).hex()
        for name in ("proof.seals.os", "proof.keys.secrets", "dealer.checkpoints.secrets"):
            stack.enter_context(patch(f"croupier.{name}", source))
        stack.enter_context(patch("croupier.streams.snapshots.MAX_HELD_IDS", self.random.choice((0, 64))))
        return stack

    def _strikes(self, fault, weight=1.0):
        strikes = self.steps < STORM_STEPS and self.random.random() < self.rate * weight
        self.faults[fault] += strikes
        return strikes

    def _step(self):
        self.steps += 1
        self.now_ms += self.random.randint(20, 400)
        self._disturb()
        self._backend()
        if self.has_senders:
            self._send_other_commands()
        return sum(self._deal(number) for number in self.dealers if number not in self.busy)

    def _disturb(self):
        random = self.random
        if self._strikes("reassignment"):
            self.log.rebalance()
        if self._strikes("expired group offsets"):
            self.log.expire_group_offsets()
        if self._strikes("lost snapshot"):
            self.log.lose_a_snapshot()
        if self._strikes("clock jump", 0.5):
            self.now_ms += random.choice((-5_000, 5_000, 120_000))
        if self._strikes("clock skew", 0.5):
            self.skews[random.choice(list(self.skews))] = random.randint(-4_000, 4_000)
        if self._strikes("wrong clock", 0.3):
            self.skews[random.choice(list(self.skews))] = random.choice((-DAY_MS, DAY_MS))
        if self.steps % 25 == 0:
            self.skews = {number: skew if abs(skew) < DAY_MS else 0 for number, skew in self.skews.items()}
        if self._all_is_answered() and self._strikes("commands topic made anew"):
            self.log.remake_commands()
        if self._strikes("command to a made-up table", 2):
            fields = {"id": f"stray-{next(self._order)}", "type": "leave", "player": "ana"}
            fields["table"] = f"made-up-{random.randrange(5)}"
            self._send(OutgoingCommand(fields["table"], fields["id"], json.dumps(fields).encode()))

    def _all_is_answered(self):
        """Commands that are deleted before a dealer has read them are lost, and their senders must retry."""
        return self._answered == self.published.total()

    def _deal(self, number):
        """One round of one dealer. Says whether it had anything to do."""
        self.busy.add(number)
        try:
            dealer = self.dealers[number] = self.dealers[number] or self._new_dealer(number)
            done = dealer.work()
            return bool(done.commands or done.recovery_seconds is not None or dealer.recovering)
        except (Crash, LeaseLostError, WrongClockError):
            dealer.close()
            self.dealers[number] = None
            return True
        finally:
            self.busy.remove(number)

    def _new_dealer(self, number):
        world = Environment(
            clock=lambda: self.now_ms + self.skews[number],
            new_seed=lambda: self.random.randbytes(32),
            random=self.random,
            checkpoint_bytes=self.checkpoint_bytes,
            recovery_bytes=self.recovery_bytes,
        )
        return Dealer(self.log, self.keys, world, self.limits[number])

    def _fate(self, lease):
        ending = self.random.choice(ENDINGS)
        if not self._strikes(ending):
            return "done"
        if ending == "freeze":
            # The world goes on without this dealer, which then wakes up in the middle of its commit.
            if self.random.random() < 0.8:
                self.log.evict(lease)
            for _ in range(self.random.randint(1, 25)):
                self._step()
        return ending

    def _backend(self):
        random = self.random
        for record in self._cards.poll(0):
            self.crowd.on_hole_cards(read_hole_cards(record.value))
        for record in self._events.poll(0):
            entry = read_entry(record.value)
            self._answered += entry.command is not None
            assert milliseconds(entry.at) < self.now_ms + HOUR_MS, "a wrong clock has dated an entry"
            self.seen.fold(entry)
            for command in self.crowd.on_entry(entry):
                self._send(command)
        while self._in_flight and self._in_flight[0][0] <= self.now_ms:
            command = heapq.heappop(self._in_flight)[2]
            anywhere = self._strikes("wrong partition", 4)
            self._publish(command, random.randrange(self.log.partitions) if anywhere else None)

    def _send_other_commands(self):
        self.seen.now_ms, commands = self.now_ms, []
        if self.steps < STORM_STEPS and self.random.random() < 0.3:
            commands = [senders.random_command(self.random, self.seen)]
        elif self.steps > STORM_STEPS and self.steps % 100 == 0 and self.crowd.open:
            commands = [each for some in senders.from_each("clean_up", self.seen) for each in some]
        for fields in filter(None, commands):
            fields = {"id": f"other-{next(self._order)}", **fields}
            self._send(prepare_command(json.dumps(fields).encode()))

    def _send(self, command):
        late_ms = self.random.randint(1_000, 15_000) if self._strikes("late command", 2) else 0
        again = [self.random.choice((0, 500, 20_000))] if self._strikes("repeated command", 4) else []
        for delay_ms in (late_ms, *again):
            heapq.heappush(self._in_flight, (self.now_ms + delay_ms, next(self._order), command))

    def _publish(self, command, partition):
        write = command.write(self.log)
        self.log.append([write if partition is None else structs.replace(write, partition=partition)])
        self.published[command.stream, command.id] += 1
        if json.loads(command.value)["type"] in MOVES_MONEY:
            self._moving_money.append(command)
