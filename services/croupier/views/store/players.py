"""Each player's number, by which tallies know them. Numbers differ from one rebuild to the next."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, select

from croupier.views.store.bulk import among
from croupier.views.store.schema import players


def player_numbers(connection: Connection, ids: Collection[str]) -> dict[str, int]:
    """Newcomers are numbered now."""
    numbers = _known(connection, list(ids))
    if new := sorted(player for player in ids if player not in numbers):
        if connection.dialect.name == "postgresql":
            statement = "INSERT INTO players (player) SELECT unnest(%s::text[]) ON CONFLICT DO NOTHING"
            connection.exec_driver_sql(statement, (new,))
        else:
            connection.execute(players.insert(), [{"player": player} for player in new])
        numbers |= _known(connection, new)
    return numbers


def player_ids(connection: Connection, numbers: Sequence[int]) -> list[str]:
    query = select(players.c.number, players.c.player).where(among(connection, players.c.number, numbers))
    ids = dict(connection.execute(query).all())
    return [ids[number] for number in numbers]


def _known(connection: Connection, ids: Sequence[str]) -> dict[str, int]:
    query = select(players.c.player, players.c.number).where(among(connection, players.c.player, ids))
    return dict(connection.execute(query).all())
