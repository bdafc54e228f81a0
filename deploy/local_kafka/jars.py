"""Finds Java, and fetches Kafka's jars with Maven: once, into the user's cache."""

import fcntl
import functools
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

KAFKA_VERSION = os.environ.get("CROUPIER_TEST_KAFKA_VERSION", "4.2.2")
"""Later releases can lose an acknowledged entry: see docs/kafka.md."""

_ADVICE = "install Java 17 or later and Maven (on Debian: apt install default-jre-headless maven)"


class MissingToolError(Exception):
    """Kafka cannot run here. The message says what to install."""


@functools.cache
def java_command() -> tuple[str, ...]:
    """Java with Kafka on its class path."""
    java = shutil.which("java")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr if java else ""
    version = re.search(r'version "(\d+)', banner)
    if not java or not version or int(version[1]) < 17:
        raise MissingToolError(f"Kafka {KAFKA_VERSION} needs a Java that is not here: {_ADVICE}")
    pom = Path(__file__).with_name("pom.xml")
    jars = _cached(
        "kafka", f"--file={pom}", "dependency:copy-dependencies", f"-Dkafka.version={KAFKA_VERSION}"
    )
    return (java, "-cp", str(jars / "*"))


def remote_store_jar() -> Path:
    """The jar of Kafka's own tests, which has a remote store that is only a folder."""
    artifact = f"org.apache.kafka:kafka-storage:{KAFKA_VERSION}:jar:test"
    (jar,) = _cached("kafka-remote-store", "dependency:copy", f"-Dartifact={artifact}").iterdir()
    return jar


def _cached(name: str, *maven_arguments: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "croupier"
    jars = cache / f"{name}-{KAFKA_VERSION}"
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not jars.is_dir():
            _fetch(cache / "partial", maven_arguments).rename(jars)
    return jars


def _fetch(folder: Path, arguments: Sequence[str]) -> Path:
    maven = shutil.which("mvn")
    if not maven:
        raise MissingToolError(f"Kafka's jars are fetched with Maven: {_ADVICE}")
    print(f"Fetching Apache Kafka {KAFKA_VERSION}, just this once", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)
    command = [maven, "--batch-mode", "--quiet", *arguments, f"-DoutputDirectory={folder}"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise MissingToolError(f"Maven could not fetch Kafka: {(done.stdout + done.stderr)[:1000]}")
    return folder
