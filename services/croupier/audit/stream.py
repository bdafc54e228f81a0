"""The audit of one stream: checks each entry's chain, signature, cards, rules and books."""

from collections.abc import Iterator

from croupier.audit.bias.multipliers import DrawTally
from croupier.audit.books import TableBooks, TournamentBooks
from croupier.audit.cards import HandCards
from croupier.audit.carry_overs import check_carry_over
from croupier.audit.chain import Chain, Link, signature_fault
from croupier.audit.cut_counts import COUNTED, TableCuts
from croupier.audit.draws import TournamentDraws
from croupier.audit.findings import Check, Finding, Gap
from croupier.audit.logged_events import MismatchError
from croupier.audit.messages import Messages
from croupier.audit.operators import OperatorCounts, StreamActs
from croupier.audit.redecide import Redecider
from croupier.audit.result import AuditResult, Head
from croupier.audit.room import RoomAudit
from croupier.audit.room_books import RoomBooks
from croupier.audit.scope import Scope
from croupier.contract.entries import Entry, seq_before
from croupier.contract.events import CommandRejected, MessageReceived, MessageSent
from croupier.decider.commands import ROOM
from croupier.decider.time import milliseconds, timestamp
from croupier.engine.events import HandEnded, HandStarted, PlayerActed, StreetDealt, TurnStarted
from croupier.streams.command_ids import Answered, CommandIds
from croupier.streams.room_rules import has_finished_play, notice_due
from croupier.streams.stream import Stream
from croupier.streams.unverified import fold_unverified
from croupier.table.events import CardOrigin, SlotsOpened, TableOpened
from croupier.tournament.events import TournamentOpened

# Most entries hold nothing else, and so need no look at the cards or the books.
_BETTING = frozenset({PlayerActed, TurnStarted})
_BETTING_AND_BOARD = _BETTING | {StreetDealt, SlotsOpened}
_EVEN_OUTSIDE_THE_PERIOD = (Check.RECORD, Check.SIGNATURE)


class StreamAudit:
    def __init__(
        self,
        name: str,
        scope: Scope,
        redecider: Redecider,
        room: RoomAudit,
        result: AuditResult,
        earlier: tuple[int, str | None],
    ) -> None:
        """`earlier` is a `seq` and a head through which the chain must pass."""
        self.name = name
        self._scope, self._redecider, self._result = scope, redecider, result
        self._stream = Stream(name)
        self._room, self._room_changes = room, 0
        self._chain = Chain(self._broken)
        self._earlier_seq, self._earlier_head = earlier
        self.messages = Messages()
        self._signed_seq = 0
        self.hand: int | None = None
        self._cards: HandCards | None = None
        """Those of the latest hand, which a player may still show when it is over."""
        self._cuts = TableCuts(result.cuts)
        self._acts = StreamActs()
        self._draws = TournamentDraws(name)
        self._books: TableBooks | TournamentBooks | RoomBooks | None = None
        self._closed_books: dict[str, int | str] = {}
        self._in_period = True
        """Whether the entry being checked lies in the period."""
        self._state_in_doubt = False
        """Whether a failure may have left the state wrong. Deciding from it would only fail again."""

    def add(self, entry: Entry, record: bytes) -> None:
        for link in self._chain.add(entry, record):
            self._check_entry(link)

    def expect_play_finished(self) -> None:
        """Its partition has just reported that its last hand has ended."""
        if not self._state_in_doubt and not has_finished_play(self._stream):
            self._fail(Check.RULES, "its partition reported the last hand while it was still in play")

    def check_held_entry(self) -> bool:
        """At the partition's end, where no other entry can come first. Returns whether the chain held one."""
        was_held = self._chain.holds_entry
        for link in self._chain.finish():
            self._check_entry(link)
        return was_held

    @property
    def is_open(self) -> bool:
        """Whether it belongs in memory."""
        return self._stream.state is not None or self.hand is not None or self._chain.holds_entry

    @property
    def unsigned_tail(self) -> int:
        return self._chain.seq - self._signed_seq

    def gaps_for_now(self) -> Iterator[Gap]:
        if self.hand is not None:
            yield Gap.HANDS_IN_PLAY
        if self._draws.sealed:
            yield Gap.SEALED_DRAWS
        if self.is_open and (room := self._room.now()) and notice_due(self._stream, room):
            yield Gap.NOTICES

    def head(self) -> Head:
        books = self._books.figures() if self._books else self._closed_books
        return Head(seq=self._chain.seq, head=self._chain.head, books=books)

    def _check_entry(self, link: Link) -> None:
        entry, record, missing = link
        kinds = set(map(type, entry.events))
        is_betting, self._in_period = kinds <= _BETTING, self._scope.has_time(entry.at)
        self._state_in_doubt |= missing > 0
        if missing > 1:  # One hand may have ended in the gap, and another begun with other cards.
            self.hand = self._cards = None
        if missing and self.hand is None:  # The lost entry may have begun a hand.
            self._cards = None
        if HandStarted in kinds:
            self._begin_hand(entry)
        if entry.sig or not is_betting:
            self._check_signature(entry, record)
        if entry.seq == self._earlier_seq and self._chain.head != self._earlier_head:
            self._broken(entry.seq, f"its hash was {self._earlier_head} in the earlier audit")
        elif seq_before(entry) < self._earlier_seq < entry.seq:
            lost = f"it was lost in a restore: the earlier audit went up to {self._earlier_seq}"
            self._broken(seq_before(entry) + 1, lost)
        try:
            at_ms, received_ms = self._times(entry)
            if self._cards and not is_betting and (self._in_period or HandEnded not in kinds):
                self._cards.see(entry.events)
            is_verified = self._verify(entry, HandStarted in kinds)
            if not kinds <= _BETTING_AND_BOARD:
                self._keep_books(entry)
                counts = self._result.operators if self._in_period else OperatorCounts()
                self._acts.see(entry, counts, self._room.act_behind_notice)
                if not kinds.isdisjoint(COUNTED):
                    self._cuts.see(entry, self._in_period)
            if MessageSent in kinds or MessageReceived in kinds:
                self.messages.see(entry, self._fail)
            if HandEnded in kinds:
                self._end_hand(entry, is_verified)
            self._advance(entry, at_ms, received_ms, CommandRejected not in kinds)
        except Exception as error:  # No record may stop the audit of the rest.
            self._fail(Check.RECORD, f"it cannot be checked: {type(error).__name__}: {error}")
            self._state_in_doubt = True

    def _begin_hand(self, entry: Entry) -> None:
        table = self._stream.table
        supplied = table.settings.cards is CardOrigin.SUPPLIED if table else None
        if started := entry.first(HandStarted):
            self.hand = started.hand
            self._cards = HandCards(entry.stream, started, supplied, self._scope.keys, self._fail)
            if self._scope.keys.audit and self._in_period and not supplied:
                self._result.dealt.begin_hand(self.name, started)

    def _end_hand(self, entry: Entry, is_verified: bool) -> None:
        result, table = self._result, self._stream.table
        if is_verified and self._cards and table:
            result.hands += 1
            result.decks += self._cards.unsealed is not None
            result.unchecked[Gap.DECKS] += not self._scope.keys.audit
            result.unchecked[Gap.SUPPLIED_CARDS] += table.settings.cards is CardOrigin.SUPPLIED
        if self._cards and (deck := self._cards.unsealed) and not deck.supplied:
            result.dealt.end_hand(self.name, deck, entry.events)
        self.hand = None

    def _check_signature(self, entry: Entry, record: bytes) -> None:
        public = self._scope.keys.public
        if fault := signature_fault(entry, record, public):
            self._fail(Check.SIGNATURE, fault)
        elif entry.sig:
            self._signed_seq = entry.seq
            if public:
                self._result.signatures += 1
            else:
                self._result.unchecked[Gap.SIGNATURES] += 1

    def _times(self, entry: Entry) -> tuple[int, int]:
        at_ms, received_ms = milliseconds(entry.at), milliseconds(entry.received)
        if timestamp(at_ms) != entry.at or timestamp(received_ms) != entry.received:
            self._fail(Check.RECORD, "its times are not written as 2026-12-25T20:00:00.123Z")
        elif at_ms < max(self._stream.at_ms, received_ms):
            self._fail(Check.RECORD, f"its time {entry.at} is before its request, or the last entry")
        return at_ms, received_ms

    def _verify(self, entry: Entry, starts_hand: bool) -> bool:
        """Fold the entry, and return whether it was decided again with the same result."""
        stream, unchecked = self._stream, self._result.unchecked
        named_before, self._room_changes = self._room_changes, entry.room or 0
        if entry.room and self._room.is_beyond_what_was_read(entry):
            unchecked[Gap.ROOM_CHANGES] += 1
            self._state_in_doubt |= not fold_unverified(stream, entry.events)
            return False
        if self._state_in_doubt or not self._in_period:
            unchecked[Gap.AFTER_FAILURE if self._in_period else Gap.OUTSIDE_PERIOD] += 1
            all_folded = fold_unverified(stream, entry.events)
            self._state_in_doubt = not all_folded or (self._state_in_doubt and not starts_hand)
            return False
        try:
            room = self._room.verify(stream, entry, named_before)
        except MismatchError as mismatch:
            self._fail(Check.RULES, str(mismatch))
            self._state_in_doubt = not fold_unverified(stream, entry.events)
            return False
        try:
            if gap := self._redecider.verify(stream, entry, self._cards, room):
                unchecked[gap] += 1
            return True
        except MismatchError as mismatch:
            self._fail(Check.RULES, str(mismatch))
        except Exception as error:
            self._fail(Check.RULES, f"the rules raise an error on it: {type(error).__name__}: {error}")
        all_folded = fold_unverified(stream, entry.events[self._redecider.folded :])
        self._state_in_doubt = not all_folded or bool(
            stream.table and stream.table.hand and entry.refusal is None
        )
        return False

    def _keep_books(self, entry: Entry) -> None:
        if self._books is None:
            if opened_table := entry.first(TableOpened):
                self._books = TableBooks(opened_table)
            elif opened := entry.first(TournamentOpened):
                self._books = TournamentBooks(opened)
            elif entry.stream == ROOM:
                self._books = RoomBooks()
        if self._books:
            self._books.see(entry.events, self._fail)
        if type(self._books) is TournamentBooks:
            self._draws.see(entry.events, self._result.drawn if self._in_period else DrawTally(), self._fail)
            check_carry_over(entry, self._fail)

    def _advance(self, entry: Entry, at_ms: int, received_ms: int, accepted: bool) -> None:
        stream = self._stream
        stream.advance(b"", at_ms, entry.rules, entry.events)  # The chain has hashed the record already.
        stream.seq = entry.seq
        if stream.mailbox:
            stream.mailbox.unacknowledged.clear()
        if stream.closed_as:
            # All that stays of a closed stream is its head and its figures.
            stream.ids, stream.has_stored_ids = CommandIds(), False
            self._cards = None
            self._result.dealt.close_table(self.name)
            if self._books:
                self._closed_books, self._books = self._books.figures(), None
        elif entry.command is not None and entry.fingerprint is not None:
            answered = Answered(entry.seq, accepted, "", received_ms)
            self._redecider.remember(stream, entry, entry.command, answered)

    def _fail(self, check: Check, difference: str) -> None:
        if self._in_period or check in _EVEN_OUTSIDE_THE_PERIOD:
            self._fail_at(self._chain.seq, check, difference)

    def _broken(self, seq: int, difference: str) -> None:
        self._fail_at(seq, Check.CHAIN, difference)

    def _fail_at(self, seq: int, check: Check, difference: str) -> None:
        self._result.fail(
            Finding(stream=self.name, seq=seq, hand=self.hand, check=check, difference=difference)
        )
