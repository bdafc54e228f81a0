"""`croupier serve`."""

from typing import Any

import click

from croupier.cli.log_options import log_options
from croupier.cli.options import database_option, keys_option, option

SERVICES = ("dealer", "projector", "api")


@click.command("serve")
@click.argument("names", nargs=-1, type=click.Choice(SERVICES), metavar="[dealer] [projector] [api]")
@log_options
@keys_option
@database_option
@option("--host", default="127.0.0.1", help="The address on which the API and the metrics listen.")
@option("--port", type=click.IntRange(1, 65_535), default=8000, help="The API's port.")
@option(
    "--metrics-port",
    type=click.IntRange(1, 65_533),
    help="Serve /metrics, /livez and /readyz here. A second and third service take the next ports.",
)
@option(
    "--log-format", type=click.Choice(["text", "json"]), default="text", help="How log lines are written."
)
@option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
    help="The least that is logged.",
)
def command(names: tuple[str, ...], **settings: Any) -> None:
    """Run the services: all three by default.

    On the embedded log the first run makes the room's folder and its keys. On Kafka, run `croupier topics`
    and `croupier keys` first. SIGTERM hands the partitions over at once.

    \b
    Examples:
      croupier serve
      croupier serve dealer --kafka localhost:9092 --keys keys --metrics-port 9100
      croupier serve projector api --kafka localhost:9092 --keys keys --database postgresql://localhost/room
    """
    from croupier.cli.services import serve
    from croupier.service.settings import Settings

    serve([name for name in SERVICES if name in names or not names], Settings(**settings))
