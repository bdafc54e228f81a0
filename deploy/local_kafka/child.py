"""A child process that can be stopped, killed and frozen, and that never outlives this one."""

import signal
import socket
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any


class Child:
    def __init__(self, command: Sequence[str], output: Path, **options: Any) -> None:
        """Both of its output streams are added to the file `output`."""
        self._output = output
        with output.open("ab") as file:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **options
            )
        # The shell's input closes when this process ends, even by SIGKILL.
        self._tether = subprocess.Popen(
            ["sh", "-c", f"read line; kill -9 {self.process.pid}"],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    @property
    def output(self) -> str:
        return self._output.read_text(errors="replace")

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)

    def stop(self, how: int = signal.SIGTERM) -> int:
        """Signal it, and wait for its exit status."""
        self.process.send_signal(how)
        self.thaw()
        return self.wait()

    def kill(self) -> int:
        return self.stop(signal.SIGKILL)

    def wait(self, timeout_seconds: float = 90) -> int:
        status = self.process.wait(timeout_seconds)
        if self._tether.returncode is None:
            self._tether.kill()
            self._tether.communicate()
        return status


def free_ports(count: int) -> list[int]:
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports
