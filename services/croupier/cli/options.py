"""Options that several verbs share. Each option is also a `CROUPIER_*` environment variable."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Verb = TypeVar("Verb", bound=Callable[..., Any])


def option(flag: str, *names: str, **settings: Any) -> Callable[[Verb], Verb]:
    """`click.option`, with the variable named after the flag and the default shown."""
    variable = "CROUPIER_" + flag.split("/")[0].lstrip("-").replace("-", "_").upper()
    return click.option(flag, *names, **{"envvar": variable, "show_default": True, **settings})
