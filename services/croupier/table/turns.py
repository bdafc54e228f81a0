"""Turns at a table: a player's action, their clock, and the dealing between one turn and the next."""

from collections.abc import Sequence

from croupier import engine
from croupier.decider import versions
from croupier.decider.events import Event
from croupier.decider.refusals import Code, Refusal
from croupier.decider.time import SECOND_MS, milliseconds
from croupier.engine import Action, Hand
from croupier.engine.events import BetReturned, HandEnded, PlayerActed, TurnStarted
from croupier.table import cutting, dealing
from croupier.table import events as e
from croupier.table.commands import Act, SetConnection
from croupier.table.state import Seat
from croupier.table.step import NO_HAND, PAUSED, TableStep

RECONNECT_SECONDS = 30
"""The shortest turn after an outage, which may have cut the player off too."""

NEEDS_TURN = Refusal(
    Code.INVALID_COMMAND,
    "`turn` is missing: send the `turn` of the `turn_started` that this action answers,"
    " so that a second click cannot land on a later turn",
)


def act(step: TableStep, seat: Seat, command: Act) -> Refusal | None:
    table, hand = step.state, step.state.hand
    if command.turn is None and step.requires_turn_and_hand:
        return NEEDS_TURN
    if table.stopped:
        return PAUSED
    if hand is None:
        return NO_HAND
    if command.turn is not None and command.turn != table.turns:
        return Refusal(
            Code.STALE_TURN, f"this is for turn {command.turn}, and the latest turn is {table.turns}"
        )
    acted = engine.act(hand, command.player, command.action, command.to)
    if isinstance(acted, Refusal):
        return acted
    _take_turn(step, acted)
    return None


def set_connection(step: TableStep, seat: Seat, command: SetConnection) -> None:
    step.emit(e.ConnectionSet(player=seat.player, connected=command.connected))


def timer_is_due(step: TableStep) -> None:
    hand = step.state.hand
    if hand and hand.turn:
        _time_is_up(step, hand, hand.turn)
    else:
        dealing.deal_next(step)


def _time_is_up(step: TableStep, hand: Hand, turn: TurnStarted) -> None:
    """Start the player's time bank, or else check for them if that is free, and fold if it is not."""
    time_bank_ms = step.state.seats[turn.player].time_bank_ms
    if time_bank_ms and not step.state.on_time_bank:
        _move_deadline(step, turn, time_bank_ms / SECOND_MS, e.DeadlineReason.TIME_BANK)
    else:
        _act_for(step, hand, turn, Action.FOLD if turn.call else Action.CHECK, timed_out=True)


def give_time_again(step: TableStep, reason: e.DeadlineReason) -> None:
    hand = step.state.hand
    if hand and hand.turn:
        settings = step.state.settings
        was_extended = step.state.seats[hand.turn.player].extended_turn == hand.turn.turn
        extension = settings.disconnect_seconds if was_extended else 0
        least = (
            RECONNECT_SECONDS
            if reason is e.DeadlineReason.OUTAGE and step.rules >= versions.OUTAGE_GIVES_TIME_TO_RECONNECT
            else 0
        )
        _move_deadline(step, hand.turn, max(least, settings.action_seconds + extension), reason)


def _extend_for_lost_connection(step: TableStep, seat: Seat, turn: TurnStarted) -> None:
    """A time bank that is running stops, and what is left of it follows the extension."""
    table, seconds = step.state, step.state.settings.disconnect_seconds
    if not seconds or seat.extended_turn is not None or table.deadline is None:
        return
    if table.on_time_bank:
        _stop_time_bank(step, seat.player)
    else:
        seconds += max(0, milliseconds(table.deadline) - step.now_ms) / SECOND_MS
    _move_deadline(step, turn, seconds, e.DeadlineReason.DISCONNECTED)


def refill_time_banks(step: TableStep) -> None:
    """In the entry that ends a hand, for those who were dealt in to it."""
    table, settings = step.state, step.state.settings
    refill = settings.time_bank_refill
    if refill is None or table.hands % refill.hands:
        return
    for player in next(event.stacks for event in step.events if isinstance(event, HandEnded)):
        left_ms = table.seats[player].time_bank_ms
        refilled_ms = round(min(left_ms + refill.seconds * SECOND_MS, settings.time_bank_seconds * SECOND_MS))
        if refilled_ms > left_ms:
            step.emit(e.TimeBankRefilled(player=player, seconds_left=refilled_ms / SECOND_MS))


def play_on(step: TableStep, hand: Hand) -> None:
    """Go on until a player who is there must act, or cards are needed, or the hand is over."""
    table, deck = step.state, step.deck(hand)
    deadline = step.after(table.settings.action_seconds)
    cards_are_sealed = table.card_keys is not None
    while not hand.over:
        if hand.turn is not None:
            seat = table.seats[hand.turn.player]
            has_no_key = cards_are_sealed and table.is_dealt_without_key(seat.player)
            if not (seat.sitting_out or seat.leaving or has_no_key):
                if seat.disconnected:
                    _extend_for_lost_connection(step, seat, hand.turn)
                return
            _act_for(step, hand, hand.turn, Action.FOLD)
        events: Sequence[Event] = engine.follow(hand, deck, deadline, table.runs_it_twice)
        if not events:
            return
        if table.settings.players_cut:
            events = [*events, *cutting.proofs_for(hand, deck, events)]
        for event in events:
            step.emit(dealing.signed_result(step, hand, event) if type(event) is HandEnded else event)
    step.emit(e.AuditSealed(hand=deck.hand, sealed=step.vault.seal_for_audit(deck)))


def void(step: TableStep, hand: Hand, by: str, reason: str) -> None:
    deck = step.deck(hand)
    step.emit(e.HandVoided(hand=deck.hand, by=by, reason=reason))
    for player in hand.players:
        if staked := player.paid + player.dead:
            step.emit(BetReturned(player=player.id, amount=staked))
    step.emit(dealing.signed_result(step, hand, HandEnded(hand=deck.hand, stacks=hand.stacks()), voided=True))
    step.emit(e.AuditSealed(hand=deck.hand, sealed=step.vault.seal_for_audit(deck)))


def _act_for(step: TableStep, hand: Hand, turn: TurnStarted, action: Action, timed_out: bool = False) -> None:
    acted = engine.act(hand, turn.player, action, timed_out=timed_out)
    if isinstance(acted, Refusal):
        raise ValueError(acted.message)
    _take_turn(step, acted)


def _take_turn(step: TableStep, acted: PlayerActed) -> None:
    if step.state.on_time_bank:
        _stop_time_bank(step, acted.player, acted.timed_out)
    step.emit(acted)


def _stop_time_bank(step: TableStep, player: str, ran_out: bool = False) -> None:
    table = step.state
    unused_ms = milliseconds(table.deadline) - step.received_ms if table.deadline and not ran_out else 0
    left_ms = max(0, min(unused_ms, table.seats[player].time_bank_ms))
    step.emit(e.TimeBankUsed(player=player, seconds_left=left_ms / SECOND_MS))


def _move_deadline(step: TableStep, turn: TurnStarted, seconds: float, reason: e.DeadlineReason) -> None:
    step.emit(
        e.DeadlineMoved(player=turn.player, turn=turn.turn, deadline=step.after(seconds), reason=reason)
    )
