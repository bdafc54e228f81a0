"""Rules on one recorded hand: was it played by the rules, and paid as the cards say?"""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from croupier.engine import HouseRules, Play
from croupier.engine.events import BetReturned, PotDistributed
from croupier.history.amounts import Amount, spelt
from croupier.history.lineup import Lineup, line_up
from croupier.history.record import HandRecord, Result, Step
from croupier.history.replay import replay, with_house
from croupier.history.settlement import settle
from croupier.history.verdicts import HandError, Status

MOST_UNSTATED_RAKE = Decimal("0.2")
"""Of the pot. Where a file gives winnings and no rake, a greater shortfall is a fault."""

Chips = int | Decimal
"""A record may hold a fraction of a chip, where its room split a pot exactly."""


class Ruling(NamedTuple):
    status: Status
    message: str
    line: int | None
    lineup: Lineup
    play: Play
    """The finished hand, under the house rules that the record calls for."""


def referee(record: HandRecord) -> Ruling:
    """Raises `HandError` for a hand that cannot be played to its end."""
    lineup = line_up(record)
    outcomes: list[Ruling | HandError] = []
    for steps in (record.steps, *record.rereadings):
        try:
            ruling = _rule(record, steps, lineup)
        except HandError as error:
            outcomes.append(error)
            continue
        if not ruling.status.is_fault:
            return ruling
        outcomes.append(ruling)
    best = next((outcome for outcome in outcomes if isinstance(outcome, Ruling)), outcomes[0])
    if isinstance(best, HandError):
        raise best
    return best


def finishing_stacks(record: HandRecord, lineup: Lineup, play: Play) -> list[Amount | None]:
    before, after, scale = lineup.started.stacks, play.hand.stacks(), lineup.scale
    return [
        scale.units(scale.chips(player.stack) + after[player.name] - before[player.name])
        if player.dealt_in and player.stack is not None
        else player.stack
        for player in record.players
    ]


def _rule(record: HandRecord, steps: list[Step], lineup: Lineup) -> Ruling:
    play = replay(record, steps, lineup)
    house = play.hand.started.house or HouseRules()
    if _goes_to_the_last_to_muck(play):
        house = replace(house, muck_order=tuple(p for p in lineup.cards.mucked if p in play.hand.mucked))
        play = replay(record, steps, with_house(lineup, house))
    result, pots = record.result, _pots(play)
    plain = result and not (result.winnings or result.rake or lineup.unseen)
    if result and plain and result.stacks == finishing_stacks(record, lineup, play):
        return Ruling(Status.MATCH, record.remark, None, lineup, play)

    won = _recorded_winnings(record, result, lineup, play) if result else {}
    _require_cards(record, lineup, pots, won)
    if result is None or not won:
        return Ruling(Status.NO_RESULT, "played by the rules; the file records no result", None, lineup, play)

    total = sum(pot.amount for pot in pots)
    rake = _rake(result, lineup, play, sum(won.values()))
    fault = _fault_in_totals(result)
    whole = {player: int(chips) for player, chips in won.items() if chips == int(chips)}
    settlement = None
    if whole == won and sum(whole.values()) + rake == total:
        settlement = settle(pots, whole, lineup.started.game.small_blind)
    rakes, shares = settlement or ((rake,) if rake else (), ())
    if rakes or shares:
        house = replace(house, rake_by_pot=rakes, shares_by_pot=shares)
        play = replay(record, steps, with_house(lineup, house))
    fault = _fault_in_payouts(record, result, lineup, play, won) or fault
    if fault:
        return Ruling(Status.MISMATCH, fault, result.line, lineup, play)
    return Ruling(Status.MATCH, record.remark, None, lineup, play)


def _pots(play: Play) -> list[PotDistributed]:
    """Main pot first."""
    most = len(play.hand.players) + 1
    return [event for event in reversed(play.events[-most:]) if isinstance(event, PotDistributed)]


def _paid(play: Play) -> dict[str, int]:
    pots = _pots(play)
    return {player: sum(pot.winners.get(player, 0) for pot in pots) for player in play.hand.started.stacks}


def _goes_to_the_last_to_muck(play: Play) -> bool:
    mucked = play.hand.mucked
    return len(mucked) > 1 and any(len(pot.contenders) > 1 and pot.high[0] in mucked for pot in _pots(play))


def _require_cards(
    record: HandRecord, lineup: Lineup, pots: list[PotDistributed], won: dict[str, Chips]
) -> None:
    """A hand that the file does not give may be taken to lose, if a rival is shown or recorded to win."""
    if not lineup.unseen:
        return
    winners = {player for pot in pots for player in pot.high}
    beaters = {player.name for player in record.players if player.showed or (player.cards and won)}
    for pot in pots:
        unseen = [player for player in pot.contenders if player in lineup.unseen]
        undecided = any(player not in pot.high for player in unseen) and beaters.isdisjoint(pot.high)
        if undecided or any(won.get(player) and player not in winners for player in unseen):
            names = " and ".join(unseen)
            raise HandError(Status.NO_RESULT, f"the showdown cannot be judged without the cards of {names}")


def _recorded_winnings(record: HandRecord, result: Result, lineup: Lineup, play: Play) -> dict[str, Chips]:
    """What the file has each player take from the pots, as the engine forms them."""
    unit, paid = 10**lineup.scale.places, _paid(play)
    names = [player.name for player in record.players]
    ours = finishing_stacks(record, lineup, play)
    if result.stacks and None not in ours:
        return {
            name: paid.get(name, 0) + ((recorded or 0) - (right or 0)) * unit
            for name, recorded, right in zip(names, result.stacks, ours, strict=True)
        }
    if not result.winnings:
        return {}

    won = {name: amount * unit for name, amount in zip(names, result.winnings, strict=True)}
    # A file with no word of an uncalled bet may count it among the winnings.
    surplus = sum(won.values()) + (result.rake or 0) * unit - sum(paid.values())
    returns = [event for event in play.events if isinstance(event, BetReturned)]
    if surplus > 0 and len(returns) == 1 and won[returns[0].player]:
        returned = returns[0]
        antes = lineup.started.game.ante
        if surplus == returned.amount or result.rake is None:
            won[returned.player] -= returned.amount
        elif surplus < min(antes, returned.amount) and surplus == _unmatched_ante(lineup):
            won[returned.player] -= surplus
    return won


def _unmatched_ante(lineup: Lineup) -> int:
    """Heads-up against less than an ante, a site pays the rest of the ante back as a side pot."""
    return lineup.started.game.ante - min(lineup.started.stacks.values())


def _rake(result: Result, lineup: Lineup, play: Play, won: Chips) -> int:
    """Chips missing from finishing stacks are rake only where the file says so in another way."""
    total = sum(pot.amount for pot in _pots(play))
    if result.rake is not None:
        return min(total, lineup.scale.chips(result.rake))
    missing = round(total - won)
    returned = sum(event.amount for event in play.events if isinstance(event, BetReturned))
    if result.stacks and lineup.scale.chips(sum(result.winnings or ())) - won not in (0, returned):
        return 0
    return missing if result.winnings and 0 < missing <= total * MOST_UNSTATED_RAKE else 0


def _fault_in_totals(result: Result) -> str:
    won, rake = sum(result.winnings or ()), result.rake or 0
    if result.pot is None or result.rake is None:
        return ""
    # Trackers export the pot net of rake, and thirds of a chip do not add up exactly.
    if round(result.pot - won, 4) in (0, rake):
        return ""
    return f"the recorded pot, {spelt(result.pot)}, is not the winnings and the rake, {spelt(won + rake)}"


def _fault_in_payouts(
    record: HandRecord, result: Result, lineup: Lineup, play: Play, won: dict[str, Chips]
) -> str:
    paid, scale = _paid(play), lineup.scale
    sharers = {player for pot in _pots(play) if len(pot.high) > 1 for player in pot.high}
    split_exactly = any(chips != int(chips) for chips in won.values())
    if round(sum(won.values()) - sum(paid.values()), 1) or not split_exactly:
        sharers = set()
    faults = []
    for player, right in zip(record.players, finishing_stacks(record, lineup, play), strict=True):
        name = player.name
        gap = won[name] - paid.get(name, 0)
        if not gap or (name in sharers and -1 <= gap <= 1):
            continue
        if result.stacks and right is not None:
            recorded = scale.spelt(scale.chips(right) + gap)
            faults.append(f"{name} is recorded to finish with {recorded}, and should have {spelt(right)}")
        else:
            recorded, due = scale.spelt(won[name]), scale.spelt(paid.get(name, 0))
            faults.append(f"{name} is recorded to win {recorded}, and should win {due}")
    return "; ".join(faults)
