"""`croupier archive`: copy the log's entries into compressed files."""

from pathlib import Path

import click

from croupier.cli.log_options import log_options
from croupier.cli.progress import Progress
from croupier.log.location import Location
from croupier.terminal import printable


@click.command("archive")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@log_options
def command(location: Location, folder: Path) -> None:
    """Copy the log's entries, byte for byte, into compressed files in FOLDER.

    Each run adds only what is new. Audit, replay and rebuild read the files with --archive FOLDER. Play can
    go on from them, by `croupier restore`, only if every dealer was stopped for the latest run.

    \b
    Examples:
      croupier archive vault
      croupier archive /mnt/vault/eu --kafka localhost:9092 --prefix eu
    """
    from croupier.archive.copying import copy

    with Progress("archiving") as progress:
        copied = copy(location, folder, progress)
    click.echo(printable(f"added {copied.records:,} records to {folder}"))
    click.echo(
        f"it serves for audit only: {copied.audit_only}"
        if copied.audit_only
        else "the dealers were stopped, so play can go on from it"
    )
