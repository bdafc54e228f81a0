"""One or several brokers in KRaft mode, each of which can be stopped, killed and started again."""

import base64
import subprocess
import time
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from deploy.local_kafka.certificates import self_signed
from deploy.local_kafka.child import Child, free_ports
from deploy.local_kafka.jars import java_command, remote_store_jar

HOST = "127.0.0.1"
START_SECONDS = 180
_STARTED = "Kafka Server started"
_LOGGING = """\
appender.out.type=Console
appender.out.name=out
appender.out.layout.type=PatternLayout
appender.out.layout.pattern=%d %p %m%n
rootLogger=WARN, out
logger.server=INFO
logger.server.name=kafka.server.KafkaRaftServer
"""


class Broker:
    def __init__(
        self, number: int, folder: Path, port: int, settings: Mapping[str, object], *, for_timing: bool
    ) -> None:
        self.number = number
        """Its node id, from 1."""
        self.address = f"{HOST}:{port}"
        self._java_options = [] if for_timing else ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
        self._folder = folder
        self._settings = folder / "server.properties"
        self._child: Child | None = None
        folder.mkdir(parents=True, exist_ok=True)
        self._settings.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        (folder / "log4j2.properties").write_text(_LOGGING)

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.running

    def format(self, cluster_id: str, passwords: Mapping[str, str]) -> None:
        command = [*self._java(), "-XX:TieredStopAtLevel=1", "kafka.tools.StorageTool", "format"]
        command += [f"--cluster-id={cluster_id}", f"--config={self._settings}"]
        command += [f"--add-scram=SCRAM-SHA-512=[name={u},password={p}]" for u, p in passwords.items()]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"could not format broker {self.number}:\n{done.stdout}{done.stderr}")

    def start(self, *, wait: bool = True) -> None:
        """A broker becomes ready only while most of its cluster runs."""
        output = self._folder / "output.log"
        if output.exists():
            output.replace(output.with_name("previous.log"))
        command = [*self._java(), "-Xmx1g", *self._java_options, "kafka.Kafka", str(self._settings)]
        self._child = Child(command, output)
        if wait:
            self.wait_until_ready()

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while _STARTED not in (output := self.child.output):
            if not self.running or time.monotonic() > deadline:
                raise RuntimeError(f"broker {self.number} did not start:\n{output[-3000:]}")
            time.sleep(0.1)

    def stop(self) -> None:
        """SIGTERM: it hands its partitions over first, which needs most of its cluster to be running."""
        self.child.stop()

    def kill(self) -> None:
        if self._child:
            self._child.kill()

    @property
    def child(self) -> Child:
        if self._child is None:
            raise RuntimeError(f"broker {self.number} has not been started")
        return self._child

    def _java(self) -> list[str]:
        return [*java_command(), f"-Dlog4j2.configurationFile={self._folder / 'log4j2.properties'}"]


class Cluster:
    """Runs within `with`, and keeps its data in `folder`.

    With `passwords` (by user) it takes only TLS and SCRAM-SHA-512, and allows only what ACLs allow, but
    for the user `admin`. Clients must then trust the file `ca`.

    With `remote_store` it has tiered storage in that folder, and moves closed segments there promptly.

    Only brokers `for_timing` get Java's optimising compiler, which costs more than a short run saves.
    """

    def __init__(
        self,
        folder: Path,
        size: int = 1,
        *,
        port: int = 0,
        passwords: Mapping[str, str] | None = None,
        remote_store: Path | None = None,
        for_timing: bool = False,
    ) -> None:
        self.ca = folder / "ca.pem"
        self._passwords = passwords or {}
        folder.mkdir(parents=True, exist_ok=True)
        free = free_ports(3 * size)
        clients = [port + n for n in range(size)] if port else free[:size]
        peers, controllers = free[size : 2 * size], free[2 * size :]
        shared = _shared_settings(controllers) | (self._secure(folder) if passwords else {})
        if remote_store:
            shared |= _tiered_settings(remote_store, size)
        self.brokers = []
        for number, ports in enumerate(zip(clients, peers, controllers, strict=True), 1):
            home = folder / f"broker-{number}"
            listeners = zip(("CLIENT", "PEER", "CONTROLLER"), ports, strict=True)
            own = {
                "node.id": number,
                "log.dirs": home.absolute() / "data",
                "listeners": ",".join(f"{name}://{HOST}:{at}" for name, at in listeners),
            }
            self.brokers.append(Broker(number, home, ports[0], shared | own, for_timing=for_timing))

    @property
    def address(self) -> str:
        """What to give `--kafka`."""
        return ",".join(broker.address for broker in self.brokers)

    def start(self) -> None:
        """Start whichever brokers are not running."""
        for broker in self.brokers:
            if not broker.running:
                broker.start(wait=False)
        for broker in self.brokers:
            broker.wait_until_ready()

    def kill(self) -> None:
        for broker in self.brokers:
            broker.kill()

    def __enter__(self) -> Self:
        cluster_id = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
        for broker in self.brokers:
            broker.format(cluster_id, self._passwords)
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *failure: object) -> None:
        self.kill()

    def _secure(self, folder: Path) -> dict[str, object]:
        certificate, key = self_signed()
        self.ca.write_bytes(certificate)
        keystore = folder.absolute() / "keystore.pem"
        keystore.write_bytes(key + certificate)
        return {
            "listener.security.protocol.map": "CLIENT:SASL_SSL,PEER:PLAINTEXT,CONTROLLER:PLAINTEXT",
            "sasl.enabled.mechanisms": "SCRAM-SHA-512",
            "listener.name.client.scram-sha-512.sasl.jaas.config": (
                "org.apache.kafka.common.security.scram.ScramLoginModule required;"
            ),
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keystore,
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            # Brokers talk to each other in plain text, so this is a cluster for tests alone.
            "super.users": "User:admin;User:ANONYMOUS",
        }


def _shared_settings(controllers: list[int]) -> dict[str, object]:
    replication = min(3, len(controllers))
    return {
        "process.roles": "broker,controller",
        "controller.quorum.voters": ",".join(f"{n}@{HOST}:{port}" for n, port in enumerate(controllers, 1)),
        "controller.listener.names": "CONTROLLER",
        "inter.broker.listener.name": "PEER",
        "listener.security.protocol.map": "CLIENT:PLAINTEXT,PEER:PLAINTEXT,CONTROLLER:PLAINTEXT",
        "auto.create.topics.enable": "false",
        "min.insync.replicas": min(2, replication),
        "offsets.topic.num.partitions": 4,
        "offsets.topic.replication.factor": replication,
        "transaction.state.log.num.partitions": 4,
        "transaction.state.log.replication.factor": replication,
        "transaction.state.log.min.isr": min(2, replication),
        # The next two decide how soon play resumes after a dealer dies.
        "group.initial.rebalance.delay.ms": 0,
        "transaction.abort.timed.out.transaction.cleanup.interval.ms": 1000,
        # So that a test can wait for compaction.
        "log.cleaner.backoff.ms": 500,
    }


def _tiered_settings(remote_store: Path, size: int) -> dict[str, object]:
    return {
        "remote.log.storage.system.enable": "true",
        "remote.log.storage.manager.class.path": remote_store_jar(),
        "remote.log.storage.manager.class.name": (
            "org.apache.kafka.server.log.remote.storage.LocalTieredStorage"
        ),
        "rsm.config.dir": remote_store.absolute(),
        "remote.log.metadata.manager.listener.name": "PEER",
        "rlmm.config.remote.log.metadata.topic.num.partitions": 1,
        "rlmm.config.remote.log.metadata.topic.replication.factor": min(3, size),
        # The rest are so that a test can wait for a segment to leave the broker's disk.
        "remote.log.manager.task.interval.ms": 500,
        "log.initial.task.delay.ms": 0,
        "log.retention.check.interval.ms": 500,
    }
