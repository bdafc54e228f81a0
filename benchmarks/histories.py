"""`croupier check` beside PokerKit on one PHH file, and its memory on that file and on ten times as much.

python -m benchmarks.histories ../shared/hands/phh/pluribus.phhs
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3
CHECK = [sys.executable, "-m", "croupier", "check"]
POKERKIT = [
    sys.executable,
    "-c",
    "import sys, pokerkit\n"
    "for history in pokerkit.HandHistory.load_all(open(sys.argv[1], 'rb')):\n"
    "    *_, state = history",
]


def measure(*command):
    """Seconds, and the megabytes of its largest process."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(file):
    contenders = {"check": CHECK, "check --jobs 1": [*CHECK, "--jobs", "1"], "PokerKit": POKERKIT}
    rounds = [
        {name: measure(*command, file)[0] for name, command in contenders.items()} for _ in range(ROUNDS)
    ]
    for name in contenders:
        seconds = statistics.median(times[name] for times in rounds)
        ratio = statistics.median(times["PokerKit"] / times[name] for times in rounds)
        print(f"{name}: {seconds:.1f} s, {ratio:.1f} times PokerKit's speed")
    with tempfile.NamedTemporaryFile() as tenfold:
        for _ in range(10):
            tenfold.write(Path(file).read_bytes() + b"\n")
        tenfold.flush()
        once, ten_times = (measure(*CHECK, path)[1] for path in (file, tenfold.name))
    print(f"memory: {once:.0f} MB, and {ten_times:.0f} MB for ten times the hands")


if __name__ == "__main__":
    main(sys.argv[1])
