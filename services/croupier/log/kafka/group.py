"""Asks the brokers whether the dealers' group has members."""

import time
from typing import Any

from kafka import KafkaAdminClient
from kafka.errors import CoordinatorLoadInProgressError, CoordinatorNotAvailableError, NotCoordinatorError

from croupier.errors import SettingError
from croupier.log.kafka.connection import PATIENCE_SECONDS, Connection
from croupier.log.location import Location

_NOT_YET = (CoordinatorLoadInProgressError, CoordinatorNotAvailableError, NotCoordinatorError)


def why_not_empty(location: Location) -> str | None:
    connection, name = Connection(location), f"{location.prefix}.dealers"
    try:
        with connection.failures(), connection.admin() as admin:
            group = _describe(admin, name)
    except SettingError:
        return f"this user may not describe the group {name}, which would show whether a dealer is running"
    if group["error"] and "GroupIdNotFound" not in group["error"]:
        return f"the group {name} cannot be described: {group['error']}"
    return "a dealer is running, or died only seconds ago" if group["members"] else None


def _describe(admin: KafkaAdminClient, name: str) -> Any:
    """A new cluster sets its coordinators up only when it is first asked for one."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        is_last_try = time.monotonic() > deadline
        try:
            group = admin.describe_groups([name])[name]
        except _NOT_YET:
            if is_last_try:
                raise
        else:
            if is_last_try or not any(error.__name__ in (group["error"] or "") for error in _NOT_YET):
                return group
        time.sleep(0.1)
