"""All that the routes work with, made once for each process."""

from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from croupier.api.allowances import Slots, Throttle
from croupier.api.lag import Lag, measure_lag
from croupier.api.live.hub import Hub
from croupier.api.live.sending import Sender
from croupier.proof.keys import Keys
from croupier.views.store.database import Database


@dataclass
class Room:
    hub: Hub
    database: Database
    token_key: bytes = field(repr=False)
    keys: Keys = field(default_factory=Keys)
    """At most the audit and the public keys."""
    answer_seconds: float = 30
    """Longer than a takeover from a dealer that has died."""
    heartbeat_seconds: float = 15
    throttle: Throttle = field(default_factory=lambda: Throttle(per_second=10, burst=30))
    feeds: Slots = field(default_factory=lambda: Slots("feeds", in_all=4_000, each=50))
    downloads: Slots = field(default_factory=lambda: Slots("downloads", in_all=8, each=2))

    def __post_init__(self) -> None:
        self.sender = Sender(self.hub, self.answer_seconds)

    def lag(self) -> Lag:
        return measure_lag(self.hub, self.database)


async def _room(request: Request) -> Room:
    room: Room = request.app.state.room
    return room


TheRoom = Annotated[Room, Depends(_room)]
