"""A plain `croupier serve` says up to when its room is verified, and leads staff to a failure."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from croupier.log.location import Location
from croupier.proof import key_files
from deploy.local_room.processes import free_port
from tests.support.forging import Forgery, HonestRoom, entry_bytes, log_of
from tests.support.served_room import served_room


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("verified")


@pytest.fixture(scope="module")
def api(folder):
    with served_room(folder, free_port()) as callers:
        yield callers


def test_the_pages_say_what_is_verified_and_a_failure_leads_staff_to_its_hand(visit, folder):
    viewer, operator = visit("/"), visit("/", "operator")
    expect(viewer.locator(".verified-until")).to_contain_text("The room is verified up to")

    room = Location(folder / "room")
    keys = key_files.load(room.data / "keys", key_files.KeyRole.DEALER)
    forgery = Forgery(HonestRoom(keys=keys).seat().play(1).records)
    _, pot = forgery.find("pot_distributed")
    pot["winners"] = {next(iter({"ana", "bo"} - pot["winners"].keys())): pot["amount"]}
    with closing(room.open()) as log:
        log_of(entry_bytes(forgery.chained(keys)), log)

    link = operator.get_by_role("link", name="rules, in hand 1 of t1")
    link.wait_for()
    # A bad entry can stop the projector, so the notice of its lag must not cover the failure.
    failures, notices = (operator.locator(name).bounding_box() for name in (".audit-failures", ".notices"))
    assert notices["y"] >= failures["y"] + failures["height"]
    link.click()
    assert operator.url.endswith("#/tables/t1/hands/1")
    expect(viewer.locator(".verified-until")).to_have_text("The auditor has not verified the room.")
    expect(viewer.locator(".audit-failures")).to_be_empty()
