"""Where another room's rules, in a hand that it dealt, take the place of ours."""

from croupier.decider.events import frozen


@frozen
class HouseRules:
    """How another room settled a hand. Only a table with supplied cards takes these."""

    rake_by_pot: tuple[int, ...] = ()
    """The rake as recorded, main pot first. What a pot cannot pay comes from the next."""
    odd_chip_order: tuple[str, ...] = ()
    """Players who get odd chips ahead of the usual order."""
