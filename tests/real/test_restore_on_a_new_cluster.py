"""A restore is what a new cluster is for, and such a cluster has never had a group."""

from pathlib import Path

from croupier.log.location import Location
from tests.support.command_line import croupier
from tests.support.services import own_cluster

ARCHIVE = Path(__file__).parents[1] / "format_1" / "archive"


def test_a_restore_is_the_first_thing_that_a_cluster_is_asked(tmp_path):
    with own_cluster(tmp_path / "kafka") as cluster:
        room = Location(tmp_path / "room", cluster.address)
        assert croupier("restore", ARCHIVE, "--partitions", 2, room).stdout.startswith("restored ")
