"""Whether a room's dealers are all stopped."""

from contextlib import closing

from croupier.errors import SettingError
from croupier.log.interface import Log
from croupier.log.location import Location


def why_not_at_rest(location: Location, log: Log) -> str | None:
    """Nothing, if it is sure that no dealer is at work."""
    if location.kafka:
        return _ask_the_brokers(location)
    try:
        with closing(log.lease()):
            return None
    except SettingError:
        return "a dealer is running"


def _ask_the_brokers(location: Location) -> str | None:
    from croupier.log.kafka.connection import Connection

    connection, name = Connection(location), f"{location.prefix}.dealers"
    try:
        with connection.failures(), connection.admin() as admin:
            group = admin.describe_groups([name])[name]
    except SettingError:
        return f"this user may not describe the group {name}, which would show whether a dealer is running"
    if group["error"] and "GroupIdNotFound" not in group["error"]:
        return f"the group {name} cannot be described: {group['error']}"
    return "a dealer is running, or died only seconds ago" if group["members"] else None
