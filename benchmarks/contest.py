"""Lets contenders take turns, and reports medians and ratios."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median

ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))
PEERS = Path(__file__).parent / "peers"


def peer(script, *arguments):
    """The command that runs a peer, in the environment that `make bench` gives the peers."""
    python = Path(os.environ.get("BENCH_PEERS", PEERS.parents[1] / ".venv-peers")) / "bin" / "python"
    if not python.exists():
        sys.exit(f"there is no {python}: run `make bench`")
    return [str(python), str(PEERS / script), *map(str, arguments)]


def printed_number(command):
    return float(subprocess.check_output(command).split()[-1])


def megabytes(usage=None):
    """The peak memory of a process: by default, of this one."""
    peak = (usage or resource.getrusage(resource.RUSAGE_SELF)).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


class Contest:
    def __init__(self, unit, contenders, rounds=ROUNDS):
        """Each contender is a function that returns its figure."""
        self.rounds = [{name: run() for name, run in contenders.items()} for _ in range(rounds)]
        for name in contenders:
            figures = [each[name] for each in self.rounds]
            digits = 0 if median(figures) >= 100 else 2
            low, middle, high = (f"{f:,.{digits}f}" for f in (min(figures), median(figures), max(figures)))
            print(f"{name}: {middle} {unit} ({low} to {high})", flush=True)

    def ratio(self, ours, theirs, *, least=None, most=None):
        ratio = median(each[ours] / each[theirs] for each in self.rounds)
        print(f"{ours} / {theirs}: {ratio:.2f}{verdict(ratio, least=least, most=most)}", flush=True)


def verdict(figure, *, least=None, most=None):
    if least is not None:
        return f" (at least {least}: {'met' if figure >= least else 'MISSED'})"
    return "" if most is None else f" (at most {most}: {'met' if figure <= most else 'MISSED'})"
