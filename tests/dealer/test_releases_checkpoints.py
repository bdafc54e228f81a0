"""Checkpoints between releases: earlier ones load whole, and no earlier dealer takes a new one."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest
from pydantic import TypeAdapter, ValidationError

from croupier.dealer.checkpoints import MARKER_KEY, Checkpoints, Marker, Series
from croupier.dealer.position import InputPosition
from croupier.dealer.recovery import recover
from croupier.log.location import Location
from croupier.log.records import Topic
from croupier.proof import key_files
from croupier.proof.keys import Keys
from croupier.streams.snapshots import Streams, read_snapshot, write_snapshot


@pytest.mark.parametrize("release", ["format_1", "rules_2"])
def test_each_snapshot_of_a_release_is_the_state_that_its_entries_make(release, tmp_path):
    room = shutil.copytree(Path(__file__).parents[1] / release / "room", tmp_path / "room")
    keys, folded = key_files.load(room / "keys", key_files.KeyRole.DEALER), Streams()
    with closing(Location(room).open()) as log:
        loaded = recover(log, keys, [0], 0)[0].streams
        for record in log.read(Topic.EVENTS, {0: 0}):
            folded.fold(record.value)
    for stream in folded:
        assert loaded[stream.id].state == stream.state
        assert read_snapshot(write_snapshot(loaded[stream.id])) == loaded[stream.id]

    stored = json.loads(loaded.snapshots["m1"])
    assert stored["tournament"]["floor"]
    assert stored["tournament"]["untold"] == {}
    stored["tournament"]["untold"] = {"m1~1": None}
    assert read_snapshot(json.dumps(stored).encode()).state.unsent_orders == {"m1~1": None}


def test_a_dealer_that_reads_bare_markers_finds_no_checkpoint():
    """0.1.0 and 0.2.0 would load a tournament without its `seating`, which they know as `floor`."""
    checkpoints = Checkpoints(0, Keys.generate().deck)
    written = checkpoints.write_marker(Marker(position=InputPosition("topic")))
    with pytest.raises(ValidationError, match="position"):
        TypeAdapter(Marker).validate_json(checkpoints._read(MARKER_KEY, written.value, Series()))
