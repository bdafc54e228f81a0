"""The table's decisions: each request goes to its rule, and then the table does whatever follows."""

from croupier.decider.commands import Command, Pause, RemovePlayer, Resume
from croupier.decider.refusals import Code, Refusal
from croupier.decider.step import Message, Opening, Outage, Tick
from croupier.engine import Hand
from croupier.table import commands as c
from croupier.table import dealing, seating, supplied, tournament_play, tournament_report, turns
from croupier.table import events as e
from croupier.table.step import Dealt, TableStep

_PAUSED = Refusal(Code.PAUSED, "play is paused until an operator resumes it")
_NO_HAND = Refusal(Code.NO_HAND, "no hand is in play")

# A hand in which nobody has a say takes no time. Without this wait a run of them would stop the clock.
_LEAST_PAUSE_WITH_NO_PLAY_SECONDS = 1


def decide(step: TableStep, request: Command | Message | Tick | Outage) -> Refusal | None:
    table, tournament = step.state, step.state.settings.tournament
    if tournament is None:
        return _decide(step, request)
    if isinstance(request, Command) and (refusal := tournament_play.not_taken_here(table, request)):
        return refusal
    seats_before = dict(table.seats)
    if refusal := _decide(step, request):
        return refusal
    # The tournament drew the seats of a table's first players itself.
    if not isinstance(request, Opening):
        tournament_report.send(step, tournament, seats_before)
    return None


def _decide(step: TableStep, request: Command | Message | Tick | Outage) -> Refusal | None:
    table = step.state
    hand_before, hands_before = table.hand, table.hands
    if refusal := _answer(step, request):
        return refusal
    if table.hand is not None and not table.stopped:
        turns.play_on(step, table.hand)
    if table.hand is None:
        dealt_just_now = table.hands > hands_before
        if hand_before is not None or dealt_just_now:
            seating.after_hand(step)
        _between_hands(step, dealt_just_now)
    return None


def _between_hands(step: TableStep, nobody_had_a_say: bool) -> None:
    table, settings = step.state, step.state.settings
    if table.duties:
        tournament_play.between_hands(step, table.duties)
    if table.closing:
        seating.close(step, table.closing.cause)
    elif settings.auto_start and table.may_deal and not table.next_hand_at and len(table.ready()) >= 2:
        # A table that waited for its tournament comes here later, so it looks to the next hand as well.
        no_play = nobody_had_a_say or all(seat.sitting_out for seat in table.ready())
        least_pause_seconds = _LEAST_PAUSE_WITH_NO_PLAY_SECONDS if no_play else 0
        step.emit(e.HandScheduled(at=step.after(max(settings.pause_seconds, least_pause_seconds))))


def _answer(step: TableStep, request: Command | Message | Tick | Outage) -> Refusal | None:
    table = step.state
    match request:
        case c.SitDown():
            return seating.sit_down(step, request)
        case c.PlayerCommand() | RemovePlayer():
            return _for_seated_player(step, request)
        case Tick() if table.hand and table.hand.turn:
            turns.time_is_up(step, table.hand, table.hand.turn)
        case Tick():
            dealing.deal_next(step)
        case Message():
            tournament_play.obey(step, request)
        case Outage():
            turns.give_time_again(step, e.DeadlineReason.OUTAGE)
        case c.StartHand():
            return _PAUSED if table.paused else supplied.start_hand(step, request)
        case c.SupplyCards():
            return supplied.supply_cards(step, table.hand, request) if table.hand else _NO_HAND
        case Pause() | Resume() | c.VoidHand() | c.CloseTable():
            return _for_operator(step, request)
    return None


def _for_seated_player(step: TableStep, command: c.PlayerCommand | RemovePlayer) -> Refusal | None:
    table = step.state
    seat = table.seats.get(command.player)
    if seat is None:
        return Refusal(Code.UNKNOWN_PLAYER, f"{command.player} has no seat at this table")
    match command:
        case c.Act() if table.stopped:
            return _PAUSED
        case c.Act():
            return turns.act(step, table.hand, command) if table.hand else _NO_HAND
        case c.Leave():
            return seating.leave(step, seat, e.LeaveReason.ASKED)
        case RemovePlayer():
            return seating.leave(step, seat, e.LeaveReason.REMOVED)
        case c.TopUp():
            return seating.top_up(step, seat, command)
        case c.SitOut():
            return seating.sit_out(step, seat)
        case c.SitIn():
            return seating.sit_in(step, seat, command)
        case c.SetStraddle():
            return seating.set_straddle(step, command)
        case _:
            return _resend_cards(step, table.hand, seat.player) if table.hand else _NO_HAND


def _resend_cards(step: TableStep, hand: Hand, player: str) -> Refusal | None:
    cards = step.deck(hand).hole(player)
    if not cards:
        return Refusal(Code.NO_CARDS, f"the dealer knows no cards of {player} in this hand")
    step.emit(e.CardsResent(player=player))
    step.dealt.append(Dealt(hand.started.hand, player, cards))
    return None


def _for_operator(step: TableStep, command: Pause | Resume | c.VoidHand | c.CloseTable) -> Refusal | None:
    table = step.state
    match command:
        case Pause() if table.paused:
            return Refusal(Code.PAUSED, "the table is paused already")
        case Pause():
            step.emit(e.TablePaused(by=command.by, reason=command.reason))
        case Resume() if not table.paused:
            return Refusal(Code.NOT_PAUSED, "the table is not paused")
        case Resume():
            step.emit(e.TableResumed(by=command.by, reason=command.reason))
            turns.give_time_again(step, e.DeadlineReason.RESUMED)
        case c.VoidHand():
            if table.hand is None:
                return _NO_HAND
            turns.void(step, table.hand, command.by, command.reason)
        case c.CloseTable() if table.closing:
            return Refusal(Code.TABLE_CLOSED, "the table closes when this hand ends")
        case c.CloseTable():
            step.emit(e.TableClosing(by=command.by, reason=command.reason, cause=step.cause))
    return None
