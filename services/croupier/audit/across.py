"""The checks that span partitions: messages, bias in decks and draws, and an earlier audit's heads.

Each partition saves its part in the state. `conclude` judges the parts together, as often as it is asked.

A running auditor counts a message as never sent only if its sender's partition was read to its end after the
message was seen to arrive. So a partition that is behind raises no failure, and the auditor's clock need not
agree with the room's.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator

from croupier.audit.bias import tally
from croupier.audit.bias.multipliers import judge_draws
from croupier.audit.bias.tally import DeckTally
from croupier.audit.bias.verdict import judge
from croupier.audit.findings import Check, Finding, Gap
from croupier.audit.messages import ChannelEnd, Messages, fault_in, unchecked_in
from croupier.audit.result import AuditResult
from croupier.audit.scope import Scope
from croupier.audit.state import UNEQUAL_ENDS, SavedHeads, State, as_column
from croupier.decider.time import Timestamp
from croupier.log.interface import ReadableLog
from croupier.log.records import now_ms

_SAVE_SENT = """
INSERT INTO channels (sender, receiver, sent, sent_hashes) VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET sent = excluded.sent, sent_hashes = excluded.sent_hashes
"""
# `awaited` is the first count that was seen to be ahead of the sender's, and `awaited_ms` says when.
_SAVE_RECEIVED = """
INSERT INTO channels (sender, receiver, received, received_hash, seq, at, awaited, awaited_ms)
VALUES (?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET
    received = excluded.received, received_hash = excluded.received_hash,
    seq = excluded.seq, at = excluded.at,
    awaited = iif(awaited > sent, awaited, excluded.awaited),
    awaited_ms = iif(awaited > sent, awaited_ms, excluded.awaited_ms)
"""


def save_messages(state: State, messages: Messages) -> None:
    for channel in messages.changed:
        if end := messages.sent.get(channel):
            state.execute(_SAVE_SENT, (*channel, end.count, end.hashes))
        if end := messages.received.get(channel):
            row = end.count, end.hashes, as_column(end.seq), end.at, end.count, now_ms()
            state.execute(_SAVE_RECEIVED, (*channel, *row))
    messages.changed.clear()


def save_players(state: State, result: AuditResult) -> None:
    """Move what was counted by name out of the result, and add it to what the state has."""
    for player, row in (result.dealt.players or {}).items():
        sums = tally.sum_of(_sums_of(state, player), row)
        state.execute(
            "REPLACE INTO players VALUES (?, ?, ?, ?)", (player, *tally.screen(sums), sums.tobytes())
        )
    if result.dealt.players:
        result.dealt.players.clear()
    for role, by_name in (("player", result.cuts.players), ("operator", result.cuts.operators)):
        state.execute_many(
            "INSERT INTO cuts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count",
            ((role, name, *count) for name, counts in by_name.items() for count in counts.items()),
        )
        by_name.clear()


def conclude(state: State, log: ReadableLog, scope: Scope, settled: Timestamp | None = None) -> AuditResult:
    """The result of all that is saved. A message received after `settled` may be from beyond the end read."""
    result = AuditResult(streams=SavedHeads(state), lacks_public_key=not scope.keys.public)
    with state.transaction(writes=False):
        for saved in state.partitions():
            saved.result.dealt.close_tables()
            result.add(saved.result)
            result.unchecked.update(saved.gaps)
        # No key or release mends a chain, and an audit that begins again has only the newer heads to go by.
        found = [(repr(each), each) for each in result.failures if each.check is Check.CHAIN and state.lasts]
        read_ms = state.positions("read_ms")

        def when_read(stream: str) -> int:
            return read_ms.get(log.partition_of(stream), 0) if scope.has_stream(stream) else 0

        found += _check_messages(state, result, when_read, settled)
        for failure in _missing_entries(state, when_read):
            result.fail(failure)
        _load_players(state, result.dealt)
    found += [(f"{each.stream} {each.difference.rpartition(': ')[0]}", each) for each in _check_bias(result)]
    if found:
        with state.transaction():
            state.keep(found)
    listed = set(result.failures)
    for failure in state.findings():
        if failure not in listed:
            result.fail(failure)
    result.failures.sort(key=lambda failure: (failure.stream or "", failure.seq or 0))
    return result


def add_details(state: State, result: AuditResult) -> None:
    """What only a report needs."""
    (unsigned,) = state.execute("SELECT coalesce(sum(unsigned), 0) FROM streams").fetchone()
    result.unchecked[Gap.UNSIGNED_TAIL] = unsigned
    for role, name, kind, count in state.execute("SELECT * FROM cuts"):
        result.cuts.count(role, name, Counter({kind: count}))


def _check_bias(result: AuditResult) -> Iterator[Finding]:
    if result.dealt.decks:
        result.bias, biased = judge(result.dealt, other_tests=len(result.drawn.sums))
        yield from biased
    if result.drawn.sums:
        result.draws, biased = judge_draws(result.drawn, other_tests=result.bias.tests if result.bias else 0)
        yield from biased


def _check_messages(
    state: State, result: AuditResult, when_read: Callable[[str], int], settled: Timestamp | None
) -> Iterator[tuple[str, Finding]]:
    rows = state.execute(f"SELECT * FROM channels WHERE {UNEQUAL_ENDS}")
    for sender, receiver, count, hashes, *received, awaited, awaited_ms in rows:
        sent, got = ChannelEnd(count, hashes), ChannelEnd(*received)
        result.unchecked[Gap.MESSAGES] += unchecked_in(sent, got)
        if got.count > sent.count:
            # A message is in the log before it is received, so a later read of its sender must show it.
            is_overdue = awaited > sent.count and when_read(sender) > awaited_ms
            if not (is_overdue or (when_read(sender) and (settled is None or got.at < settled))):
                continue
        if fault := fault_in(sender, sent, got):
            finding = Finding(stream=receiver, seq=got.seq, check=Check.MESSAGES, difference=fault)
            yield repr((sender, receiver)), finding


def _missing_entries(state: State, when_read: Callable[[str], int]) -> Iterator[Finding]:
    query = """
        SELECT name, earlier.seq, streams.seq, hand FROM earlier LEFT JOIN streams USING (name)
        WHERE coalesce(streams.seq, 0) < earlier.seq
    """
    for stream, earlier, reached, hand in state.execute(query):
        if when_read(stream):
            what = "the whole stream" if reached is None else "it"
            lost = f"{what} is missing: the earlier audit went up to {earlier}"
            yield Finding(
                stream=stream, seq=(reached or 0) + 1, hand=hand, check=Check.CHAIN, difference=lost
            )


def _load_players(state: State, dealt: DeckTally) -> None:
    """Only those who can fail: the suspects, and the players of the hands in play. The rest are counted."""
    players, tests = state.execute("SELECT count(*), coalesce(sum(tests), 0) FROM players").fetchone()
    if dealt.players is None or players > tally.MOST_PLAYERS:
        dealt.players = None
        return
    suspects = [name for (name,) in state.execute("SELECT name FROM players WHERE is_suspect")]
    for player in {*suspects, *dealt.players}:
        if sums := _sums_of(state, player):
            dealt.players[player] = tally.sum_of(dealt.players.get(player), sums)
            players, tests = players - 1, tests - tally.screen(sums)[0]
    dealt.cleared_players = players
    dealt.closed_tests += tests


def _sums_of(state: State, player: str) -> tally.Row | None:
    row = state.execute("SELECT sums FROM players WHERE name = ?", (player,)).fetchone()
    return array("d", row[0]) if row else None
