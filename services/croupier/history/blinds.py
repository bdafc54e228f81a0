"""Formats name a forced bet loosely. Its place and size tell what it was."""

from croupier.engine import PostKind
from croupier.history.amounts import Amount
from croupier.history.record import HandRecord, Posting

_BLINDS = (PostKind.SMALL, PostKind.BIG)


def sort_out_postings(record: HandRecord) -> None:
    """Only one small and one big blind are the table's: others are owed by players who come or come back."""
    order = sorted(
        (place for place, player in enumerate(record.players) if player.dealt_in),
        key=lambda place: (record.players[place].seat <= record.button, record.players[place].seat),
    )
    if len(order) < 2:
        return
    antes = [posting for posting in record.postings if posting.kind is PostKind.ANTE]
    first_antes = {ante.player: ante for ante in reversed(antes)}
    smalls, bigs = ([p for p in record.postings if p.kind is kind and p.player in order] for kind in _BLINDS)
    big = bigs[0] if bigs else _big_blind_of_nothing(record, order, smalls, antes)
    right_of_big = order[order.index(big.player) - 1] if big else None
    small = next((posting for posting in smalls if posting.player == right_of_big), None)
    if small is None and smalls and big and record.postings.index(smalls[0]) < record.postings.index(big):
        small = smalls[0]

    def kind_of(posting: Posting) -> PostKind:
        if posting.kind is PostKind.ANTE and (len(antes) == 1 or posting is not first_antes[posting.player]):
            return PostKind.BIG_BLIND_ANTE
        if posting.kind is PostKind.SMALL and posting is not small:
            return PostKind.DEAD
        if posting.kind is PostKind.BIG and posting is not big:
            return PostKind.ENTRY
        return posting.kind

    named = [posting._replace(kind=kind_of(posting)) for posting in record.postings]
    record.postings = [part for posting in named for part in _live_and_dead(posting, record.big_blind)]


def _live_and_dead(posting: Posting, big_blind: Amount) -> list[Posting]:
    """Of both blinds posted as one amount, only the big blind is live."""
    if posting.kind not in (PostKind.ENTRY, PostKind.DEAD) or posting.amount <= big_blind:
        return [posting]
    return [
        posting._replace(kind=PostKind.ENTRY, amount=big_blind),
        posting._replace(kind=PostKind.DEAD, amount=posting.amount - big_blind),
    ]


def _big_blind_of_nothing(
    record: HandRecord, order: list[int], smalls: list[Posting], antes: list[Posting]
) -> Posting | None:
    """A big blind whose ante took their last chip gets no line of their own."""
    all_in = {ante.player: ante for ante in antes if ante.amount == record.players[ante.player].stack}
    if smalls:
        due = [order[(order.index(smalls[0].player) + 1) % len(order)]]
    else:
        due = order[:1] if len(order) == 2 else [order[1], order[0]]
    for player in due:
        if player in all_in:
            record.postings.append(Posting(player, PostKind.BIG, 0, all_in[player].line))
            return record.postings[-1]
    return None
