"""`croupier restore`: fill a new room from an archive."""

from pathlib import Path

import click

from croupier.cli.log_options import log_options
from croupier.cli.options import partitions_option, replication_option
from croupier.cli.progress import Progress
from croupier.errors import SettingError
from croupier.log.location import Location
from croupier.terminal import printable


@click.command("restore")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@partitions_option
@replication_option
@log_options
def command(location: Location, folder: Path, partitions: int | None, replication: int | None) -> None:
    """Fill a new, empty room from the archive in FOLDER.

    The archive must have been taken with the dealers stopped. Missing topics are created, with any number of
    partitions. If a restore is interrupted, run it again: no dealer starts until it has finished. Keys are no
    part of an archive.

    \b
    Examples:
      croupier restore vault --data new-room
      croupier restore vault --kafka localhost:9092 --partitions 32
    """
    from croupier.archive import Archive
    from croupier.archive.restoring import require_fit_for_play, restore

    archive = Archive(folder)
    require_fit_for_play(archive)
    if location.kafka:
        from croupier.log.kafka import set_up

        set_up(location, partitions, replication)
    elif partitions or replication:
        raise SettingError("--partitions and --replication need --kafka: the embedded log has one partition")
    with Progress("restoring") as progress:
        records = restore(archive, location, progress)
    click.echo(printable(f"restored {records:,} records to {location}"))
    click.echo("start the dealers with the old room's keys, and give the projector an empty database")
