"""`make kafka`: a throw-away cluster that runs until it is interrupted."""

import os
import signal
import socket
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click

from deploy.local_kafka import Cluster, MissingToolError
from deploy.local_kafka.cluster import HOST


def _check_free(port: int) -> None:
    """Kafka itself would answer with a page of Java."""
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise click.ClickException(
            f"cannot listen on {HOST}:{port}: {os.strerror(error.errno or 0)}; for another port, "
            "run `.venv/bin/python -m deploy.local_kafka --port PORT`"
        ) from error


@click.command()
@click.option(
    "--port",
    default=9092,
    show_default=True,
    type=click.IntRange(0, 65_527),
    help="The first broker's port. The others follow.",
)
@click.option("--brokers", default=1, show_default=True, type=click.IntRange(1, 9))
def main(port: int, brokers: int) -> None:
    """Run Apache Kafka on 127.0.0.1. Its data is deleted when it stops."""
    for number in range(brokers if port else 0):
        _check_free(port + number)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with (
            suppress(KeyboardInterrupt),
            tempfile.TemporaryDirectory(prefix="croupier-kafka-") as folder,
            Cluster(Path(folder), brokers, port=port) as cluster,
        ):
            click.echo(f"Kafka is ready on {cluster.address}. Ctrl-C stops it and deletes its data. Next:")
            click.echo(f"  .venv/bin/croupier topics --kafka {cluster.address}")
            while any(broker.running for broker in cluster.brokers):
                time.sleep(1)
            raise click.ClickException("Kafka has stopped")
    except (MissingToolError, RuntimeError) as error:
        raise click.ClickException(str(error)) from error


main()
