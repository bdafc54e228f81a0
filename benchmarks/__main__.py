"""`python -m benchmarks [--tiny] [NAME...]` runs benchmarks, each in a process of its own with a time limit.

One that fails is reported, the others still run, and the exit status is 1. A missed aim is not a failure.
"""

import os
import signal
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmarks.rows import FAILED, HEADER, failure_row


class Benchmark(NamedTuple):
    module_and_arguments: str
    limit_minutes: float


USUAL = {
    "in_memory": Benchmark("in_memory", 4),
    "backlog": Benchmark("backlog", 7),
    "load": Benchmark("load", 7),
    "latency": Benchmark("latency", 4),
    "audit": Benchmark("audit", 4),
    "auditor": Benchmark("auditor", 3),
    "gateway": Benchmark("gateway", 7),
    "cut": Benchmark("cut", 2),
    "tournament": Benchmark("tournament", 9),
    "tables": Benchmark("tables delays", 5),
    "memory": Benchmark("memory made-up", 3),
    "engine": Benchmark("engine", 3),
    "storage": Benchmark("storage", 5),
}
USUAL_LIMIT_MINUTES = 41.5
ONLY_BY_NAME = {
    "million_hands": Benchmark("memory hands", 60),
    "table_sizes": Benchmark("tables sizes", 30),
    "projector": Benchmark("projector", 30),
    "histories": Benchmark("histories", 30),
    "recovery": Benchmark("recovery", 30),
    "queries": Benchmark("queries", 60),
}
BENCHMARKS = USUAL | ONLY_BY_NAME


def run(benchmark, limit_seconds, environment):
    """Returns why it failed, if it did. No process or file of its own is left to disturb the next."""
    command = [sys.executable, "-u", "-m", *f"benchmarks.{benchmark.module_and_arguments}".split()]
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as folder:
        Path(folder).chmod(0o711)  # PostgreSQL may run as another user
        process = subprocess.Popen(command, env=environment | {"TMPDIR": folder}, start_new_session=True)
        try:
            status = process.wait(limit_seconds)
            return f"its exit status was {status}" if status else None
        except subprocess.TimeoutExpired:
            return f"it was stopped after {limit_seconds:.0f} s"
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def parse_options():
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    names = f"by default {', '.join(USUAL)}; and there are {', '.join(ONLY_BY_NAME)}"
    parser.add_argument("names", nargs="*", metavar="NAME", help=names)
    parser.add_argument("--tiny", action="store_true", help="only show that they work: no figure means much")
    parser.add_argument("--rows", type=Path, help="the Markdown file for the figures; by default in build/")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}; there are: {', '.join(BENCHMARKS)}")
    return options


def main():
    options = parse_options()
    rows = (options.rows or Path(time.strftime("build/bench-%Y%m%d-%H%M%S.md"))).absolute()
    rows.parent.mkdir(parents=True, exist_ok=True)
    rows.write_text(HEADER)
    print(f"The figures go to {rows} as they come.", flush=True)
    environment = os.environ | {"BENCH_ROWS": str(rows), "BENCH_TINY": "1" if options.tiny else ""}
    ends = time.monotonic() + (float("inf") if options.names else 60 * USUAL_LIMIT_MINUTES)
    for name in options.names or USUAL:
        print(f"\n== {name}", flush=True)
        benchmark, began = BENCHMARKS[name], time.monotonic()
        limit_seconds = max(0, min(60 * benchmark.limit_minutes, ends - began))
        if failure := run(benchmark, limit_seconds, environment | {"BENCH_NAME": name}):
            with rows.open("a") as file:
                print(failure_row(name, "the benchmark", failure), file=file)
        print(f"== {name} took {time.monotonic() - began:.0f} s: {failure or 'done'}", flush=True)
    table = rows.read_text()
    print(f"\n{table}")
    return int(FAILED in table)


if __name__ == "__main__":
    sys.exit(main())
