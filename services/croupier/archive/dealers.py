"""Whether a room's dealers are all stopped."""

from contextlib import closing

from croupier.errors import SettingError
from croupier.log.interface import Log
from croupier.log.location import Location


def why_not_at_rest(location: Location, log: Log) -> str | None:
    """Nothing, if it is sure that no dealer is at work."""
    if location.kafka:
        from croupier.log.kafka.group import why_not_empty

        return why_not_empty(location)
    try:
        with closing(log.lease()):
            return None
    except SettingError:
        return "a dealer is running"
