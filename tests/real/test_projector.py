"""The Faust app as real processes, on Kafka and PostgreSQL, and what may befall it."""

import re
from contextlib import closing

import httpx
import psycopg
import pytest
from confluent_kafka import Producer

from croupier.bots.instant import play_out
from croupier.bots.plan import Plan
from croupier.log.location import Location
from croupier.log.records import Topic, Write
from croupier.projector.direct import catch_up
from croupier.views.store.database import Database
from tests.support.models import contents, entry_count, publish, records_of
from tests.support.postgres import Postgres
from tests.support.processes import free_port
from tests.support.rooms import flags
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Some play's records, and what the read models must make of them."""
    log = play_out(Plan(tables=8, players=4, hands=25, entrants=12), seed=3).log
    with closing(Database(Location(tmp_path_factory.mktemp("expected")))) as database:
        catch_up(log, database)
        return records_of(log), contents(database)


def held(projector):
    said = re.findall(r"projecting partitions (.*)", projector.output)
    return said[-1].split() if said else []


def waits_for_a_lock(url):
    with psycopg.connect(url) as connection:
        query = (
            "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
        )
        return connection.execute(query).fetchone()


def test_nothing_is_lost_or_doubled_when_projectors_are_frozen_and_killed_in_mid_batch(
    kafka_room, postgres, processes, played
):
    records, expected = played
    third = len(records) // 3
    serve = ["serve", "projector", "--database", postgres, *flags(kafka_room)]
    one, other = processes.start(*serve), processes.start(*serve)
    with closing(kafka_room.open()) as log, closing(Database(kafka_room, postgres)) as database:

        def strike_in_mid_batch(some, blow):
            """A batch writes the chip flow late, so it is held there with its positions and totals locked."""
            with psycopg.connect(postgres) as obstacle:
                obstacle.execute("LOCK flows")
                publish(log, some)
                wait_until(lambda: waits_for_a_lock(postgres))
                blow()

        publish(log, records[:third])
        wait_until(lambda: len(held(one)) == len(held(other)) == 2 and entry_count(database) == third)

        strike_in_mid_batch(records[third : 2 * third], one.freeze)
        wait_until(lambda: entry_count(database) == 2 * third and len(held(other)) == 4)
        one.thaw()
        wait_until(lambda: len(held(one)) == len(held(other)) == 2)

        strike_in_mid_batch(records[2 * third :], other.kill)
        wait_until(lambda: entry_count(database) == len(records))
        assert contents(database) == expected
    assert one.stop() == 0
    assert "Traceback" not in processes.output()


def test_an_aborted_transaction_never_shows_and_an_outage_of_the_database_is_waited_out(
    kafka_room, processes, played
):
    records, expected = played
    half, port = len(records) // 2, free_port()
    with Postgres() as server, closing(kafka_room.open()) as log:
        url = server.new_database()
        database = Database(kafka_room, url)
        zombie = Producer({"bootstrap.servers": kafka_room.kafka, "transactional.id": kafka_room.prefix})
        zombie.init_transactions()

        def write_and_abort():
            zombie.begin_transaction()
            for record in records_of(play_out(Plan(tables=4, hands=1), seed=4).log):
                partition = log.partition_of(record.key.decode())
                zombie.produce(kafka_room.topic(Topic.EVENTS), record.value, record.key, partition)
            zombie.flush()
            zombie.abort_transaction()

        write_and_abort()
        publish(log, records[:half])
        serve = ["serve", "projector", "--database", url, "--metrics-port", port, *flags(kafka_room)]
        projector = processes.start(*serve)
        wait_until(lambda: entry_count(database) == half)

        server.stop()
        publish(log, records[half:])
        write_and_abort()
        wait_until(lambda: "trying again" in projector.output)
        assert httpx.get(f"http://127.0.0.1:{port}/readyz").status_code == 503
        server.start()
        wait_until(lambda: entry_count(database) == len(records))
        assert contents(database) == expected

        def lags():
            metrics = httpx.get(f"http://127.0.0.1:{port}/metrics").text
            return re.findall(r"^croupier_projector_lag_\w+{.*} (.*)", metrics, re.MULTILINE)

        wait_until(lambda: lags() == ["0.0"] * 8, explain=lags)
        assert projector.output.count("cannot reach the database") == 1

        log.append([Write(Topic.EVENTS, 2, b"t", b"not an entry")])
        assert projector.wait() == 1
        assert re.search(r"partition 2, offset \d+ is not an entry", projector.output)
        assert "Traceback" not in projector.output
        database.close()
