"""A command or an event that is not wholly declared stops Croupier at import."""

import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
from pydantic import TypeAdapter

from croupier.api.visibility import public_entry
from croupier.decider.commands import Command, Sender, declared_in
from croupier.decider.events import Audience, Event
from croupier.streams.stream import Stream
from croupier.table.commands import SitOut
from croupier.views.folds.stream import StreamView


def import_after(source):
    program = f"{source}\nimport croupier.testing"
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr


def test_an_event_needs_an_audience():
    with pytest.raises(TypeError, match="the event TipLeft must declare its audience"):

        class TipLeft(Event):
            pass


def test_a_private_field_must_exist():
    with pytest.raises(TypeError, match="has no field amuont"):

        class TipLeft(Event, audience=Audience.PUBLIC, private={"amuont"}):
            amount: int


@pytest.mark.slow
def test_an_event_must_be_where_readers_look_for_it():
    event = "from croupier.decider.events import *\nclass TipLeft(Event, audience=Audience.STAFF): pass"
    assert "no events/__init__.py imports the file of TipLeft" in import_after(event)


@pytest.mark.parametrize(
    ("home", "fold"),
    [
        ("engine.events", "engine.hand"),
        ("table.events", "table.evolve"),
        ("tournament.events", "tournament.evolve"),
        ("room.events", "room.state"),
        ("decider.money", "table.evolve"),
    ],
)
@pytest.mark.slow
def test_an_event_needs_a_case_in_each_fold_that_it_can_reach(home, fold):
    event = f"""
from croupier.decider.events import Audience, Event
import croupier.{home} as home
class TipLeft(Event, audience=Audience.STAFF): pass
home.TipLeft = TipLeft
if hasattr(home, "HandEvent"): home.HandEvent |= TipLeft"""
    assert f"the fold in croupier.{fold} has no case for TipLeft" in import_after(event)


def test_a_command_needs_its_streams_its_closures_the_life_of_its_id_and_an_example():
    class Tip(Command, sender=Sender.OPERATOR):
        pass

    lacking = "streams and single_use and lapses and closed_by and moves_money and example"
    with pytest.raises(TypeError, match=f"the command Tip must declare its {lacking}"):
        declared_in(SimpleNamespace(Tip=Tip))


def test_no_base_says_for_a_command_what_closes_it_or_whether_it_moves_money():
    class Tip(SitOut):
        example = SitOut.example

    with pytest.raises(TypeError, match="the command Tip must declare its closed_by and moves_money"):
        declared_in(SimpleNamespace(Tip=Tip))


def test_a_misspelt_trait_is_an_error():
    with pytest.raises(TypeError, match="the command Tip declares lapse, which is no trait"):

        class Tip(Command, lapse=True):
            pass


@pytest.mark.parametrize(("decider", "base"), [("table", "SitOut"), ("tournament", "Unregister")])
@pytest.mark.slow
def test_a_command_needs_a_rule(decider, base):
    command = f"""
from croupier.{decider} import commands
from croupier.decider.commands import Closure
class Tip(commands.{base}, moves_money=True, closed_by=Closure.ALL):
    example = commands.{base}.example
commands.Tip = Tip"""
    assert f"RULES in {decider}/decide.py and the declarations disagree about Tip" in import_after(command)


def test_spectators_get_no_event_or_field_that_has_no_declared_audience():
    events = [{"type": "tip_left", "amount": 5}, {"type": "table_closed", "later": "secret"}]
    record = json.dumps({"stream": "t1", "seq": 1, "at": "now", "events": events}).encode()
    assert json.loads(public_entry(record))["events"] == [{"type": "table_closed"}]


def nodes_of(schema):
    if isinstance(schema, dict):
        yield schema
        schema = [part for name, part in schema.items() if name not in ("metadata", "default")]
    for part in schema if isinstance(schema, list | tuple) else ():
        yield from nodes_of(part)


@pytest.mark.parametrize("state", [Stream, StreamView])
def test_a_saved_state_holds_only_what_msgspec_writes_as_pydantic_reads(state):
    nodes = [node for node in nodes_of(TypeAdapter(state).core_schema) if isinstance(node.get("type"), str)]
    scalars = {"str", "int", "float", "bool", "none", "enum", "literal"}
    containers = {"list", "tuple", "set", "dict", "named-tuple", "dataclass"}
    structure = {"dataclass-args", "dataclass-field", "named-tuple-field", "default", "nullable", "union"}
    structure |= {"tagged-union", "definitions", "definition-ref"}
    assert {node["type"] for node in nodes} <= scalars | containers | structure
    assert {node["keys_schema"]["type"] for node in nodes if node["type"] == "dict"} <= {"str", "int"}
    fields = [node for node in nodes if node["type"] == "dataclass-field"]
    assert len(fields) > 100
    assert not [each["name"] for each in fields if each["name"][0] == "_" or each.get("serialization_alias")]
