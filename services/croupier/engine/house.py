"""Where another room's rules, in a hand that it dealt, take the place of ours."""

from croupier.decider.events import frozen


@frozen
class HouseRules:
    """How another room settled a hand. Only a table with supplied cards takes these."""

    rake_by_pot: tuple[int, ...] = ()
    """The rake as recorded, main pot first. What a pot cannot pay comes from the next."""
    shares_by_pot: tuple[dict[str, int], ...] = ()
    """How each pot was split, main pot first, where the odd chips went another way than ours.

    A split counts only if it pays the whole pot, less its rake, to players who win that pot.
    """
    folded_unasked: tuple[str, ...] = ()
    """Players whom the room folded before the flop with no turn due, as when absent and all-in on a blind."""
    muck_order: tuple[str, ...] = ()
    """The order in which hands were given up at the showdown. The last takes a pot that nobody shows for."""
