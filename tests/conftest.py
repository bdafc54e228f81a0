"""Fixtures for real things: a broker, a database, processes and recorded hands."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from croupier.log.location import Location
from deploy.local_kafka import MissingToolError
from tests.support import rooms
from tests.support.processes import Processes
from tests.support.services import KAFKA_VARIABLE, kafka_broker, lacking


def pytest_configure(config):
    """Parallel workers share one broker, which is started before they are."""
    if config.getoption("numprocesses", None) and not hasattr(config, "workerinput"):
        stack = ExitStack()
        config.add_cleanup(stack.close)
        with suppress(MissingToolError):  # The `kafka` fixture will say so.
            os.environ[KAFKA_VARIABLE] = stack.enter_context(kafka_broker())


def pytest_collection_modifyitems(items):
    """The long tests on real services go first, so that parallel workers end together."""
    items.sort(key=lambda item: not {"real", "chaos"} & set(item.path.parts[-3:]))


@pytest.fixture(scope="session")
def kafka():
    """A real broker's address."""
    try:
        with kafka_broker() as address:
            yield address
    except MissingToolError as error:
        lacking(f"{error}; or start Docker")


@pytest.fixture
def kafka_room(kafka, tmp_path):
    """The location of an empty room on Kafka, with four partitions."""
    room = rooms.new_kafka_room(kafka, tmp_path / "room")
    yield room
    rooms.delete_topics(room)


@pytest.fixture
def embedded_room(tmp_path):
    return Location(tmp_path / "room")


@pytest.fixture(params=["embedded", "kafka"])
def room(request):
    """An empty room on each log in turn."""
    return request.getfixturevalue(f"{request.param}_room")


@pytest.fixture(scope="session")
def postgres_server():
    from tests.support.postgres import Postgres

    with Postgres() as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    """The URL of an empty database on a real server."""
    return postgres_server.new_database()


@pytest.fixture(scope="session")
def hands():
    """The folder of real hand histories, which is no part of the project."""
    folder = Path(os.environ.get("CROUPIER_TEST_HISTORIES") or Path(__file__).parents[2] / "shared" / "hands")
    if not folder.is_dir():
        lacking(f"there are no real hands in {folder}: name their folder in CROUPIER_TEST_HISTORIES")
    return folder.resolve()


@pytest.fixture
def processes(tmp_path):
    started = Processes(tmp_path)
    yield started
    started.close()
    print(started.output())  # pytest shows this only if the test failed.
