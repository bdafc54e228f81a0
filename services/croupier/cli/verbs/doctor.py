"""`croupier doctor`: check a room and this machine."""

from pathlib import Path

import click

from croupier.cli.options import accept_risk_option, keys_option, log_options, option
from croupier.errors import CroupierError
from croupier.log.location import Location
from croupier.terminal import printable


@click.command("doctor")
@keys_option
@option(
    "--finish-commits",
    is_flag=True,
    help="Finish each hanging transaction that is proved to have committed. "
    "First end every dealer's process, frozen ones too.",
)
@accept_risk_option
@log_options
def command(
    location: Location, keys: Path | None, finish_commits: bool, accepted_risks: tuple[str, ...]
) -> None:
    """Check versions, settings, clocks, keys and limits, and look for hanging transactions.

    Run the doctor where a dealer runs, as a Kafka administrator: a check that the Kafka user may not make is
    skipped. The doctor is safe during play. The exit status is 1 if a check finds a fault.

    \b
    versions      libraries that differ from the pinned versions
    brokers       a broker that does not answer, and each risk (a warning, if --accept-risk names it)
    settings      the brokers' settings that dealers need
    topics        the topics' settings, replication under 3, and deleted entries
    transactions  a transaction that is open on a partition, though its coordinator has ended it
    positions     commands that were deleted before the dealers had read them
    clocks        this machine's clock against each broker's, by an aborted write to the dead letters:
                  a warning past 1 s, and a fault past 5 s
    keys          key files that are damaged, that anyone may read, or that lack a key of recent entries
    limits        fewer than 10,240 open files, or under 1 GB free in the room's folder or in TMPDIR:
                  a fault if either disk is full, or if TMPDIR cannot be written

    \b
    Examples:
      croupier doctor
      croupier doctor --kafka localhost:9092 --keys keys
      croupier doctor --kafka localhost:9092 --finish-commits
    """
    from croupier.cli.doctor import examine
    from croupier.log.checks import CheckStatus
    from croupier.service.settings import keys_path

    faults = 0
    results = examine(
        location, keys_path(location, keys), finish=finish_commits, accepted_risks=accepted_risks
    )
    for subject, result in results:
        click.echo(f"{result.status:<8} {subject:<13} {printable(result.text)}")
        faults += result.status is CheckStatus.FAULT
    if faults:
        raise CroupierError(f"found {faults} {'fault' if faults == 1 else 'faults'}")
