"""The wheel, in an empty environment outside the checkout, with its dependencies resolved afresh.

CROUPIER_TEST_INSTALL names something else for pip to install in its place, such as a git URL.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from deploy.local_room.processes import free_port
from deploy.local_room.rooms import delete_topics, flags, unused_room
from deploy.local_room.waiting import wait_until

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]


def build_wheel(folder):
    """From a copy, because setuptools would add whatever an earlier build had left in the checkout."""
    source = folder / "source"
    shutil.copytree(ROOT / "services", source / "services", ignore=shutil.ignore_patterns("*.egg-info"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--outdir", folder, source], check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment's folder."""
    folder = tmp_path_factory.mktemp("wheel")
    package = os.environ.get("CROUPIER_TEST_INSTALL") or build_wheel(folder)
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    subprocess.run([folder / "env/bin/pip", "install", "--quiet", "--no-compile", package], check=True)
    return folder / "env"


def leaders(port, token):
    headers = {"Authorization": f"Bearer {token}"}
    try:
        return httpx.get(f"http://127.0.0.1:{port}/v1/leaderboards/cash", headers=headers).json().get("items")
    except httpx.TransportError:
        return None


def test_it_holds_every_file_of_the_package(installed):
    def files(package):
        found = (file for file in package.rglob("*") if file.is_file() and file.suffix != ".pyc")
        return {file.relative_to(package) for file in found}

    assert files(next(installed.glob("lib/*/site-packages/croupier"))) == files(
        ROOT / "services" / "croupier"
    )


def test_it_runs_the_demo_with_its_dashboard(installed, processes):
    port = free_port()
    demo = processes.start("demo", "--port", port, "--seconds", 120, program=[installed / "bin/croupier"])
    token = wait_until(lambda: re.search(r"#token=(\S+)\n", demo.output), explain=processes.output)[1]
    leader, *_ = wait_until(lambda: leaders(port, token), explain=processes.output)
    assert re.fullmatch(r"[a-z]+-bot\d*", leader["player"])
    for path in ("", "main.js", "docs/"):
        assert httpx.get(f"http://127.0.0.1:{port}/{path}").status_code == 200
    assert demo.stop() == 0


def test_it_runs_the_services_on_kafka(installed, processes, kafka, tmp_path):
    program, port = installed / "bin/croupier", free_port()
    room = unused_room(kafka, tmp_path / "room")

    def run(*arguments):
        return subprocess.check_output([program, *arguments], cwd=tmp_path, text=True, timeout=120)

    run("topics", "--partitions", "2", *flags(room))
    run("keys", "--keys", "keys")
    services = processes.start("serve", "--keys", "keys", "--port", port, *flags(room), program=[program])
    assert ": 6 hands" in run("bots", "--tables", "2", "--hands", "3", *flags(room))
    token = run("token", "--role", "auditor", "--keys", "keys").strip()
    wait_until(lambda: len(leaders(port, token) or ()) == 12, explain=processes.output)
    run("audit", "--keys", "keys", *flags(room))
    assert services.stop() == 0
    delete_topics(room)
