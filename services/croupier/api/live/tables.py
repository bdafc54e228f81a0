"""A table as it is now, whatever the projector's lag, with one player's own cards."""

from croupier.api.live.catching_up import unprojected
from croupier.api.live.hole_cards import find_hole_cards
from croupier.api.live.hub import Hub
from croupier.contract.records import HoleCards
from croupier.decider.time import milliseconds
from croupier.views.queries.tables import TableState, table_state
from croupier.views.store.database import Database


def table_now(hub: Hub, database: Database, table: str) -> TableState | None:
    return table_state(database, table, later=unprojected(hub, database, table))


def own_cards(hub: Hub, state: TableState, player: str | None) -> HoleCards | None:
    """Those of the hand in play, if the player was dealt in."""
    if state.hand is None or not any(seat.dealt_in and seat.player == player for seat in state.seats):
        return None
    started_ms = milliseconds(state.entries[0].read().at)
    return find_hole_cards(hub, state.table.table, state.hand.hand, str(player), started_ms)
