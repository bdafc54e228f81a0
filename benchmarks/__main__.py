"""`python -m benchmarks [NAME...]` runs the named benchmarks, or all, each in a process of its own."""

import subprocess
import sys

NAMES = "engine backlog latency projector histories audit tables recovery memory tournament queries"

if __name__ == "__main__":
    failed = 0
    for name in sys.argv[1:] or NAMES.split():
        if name not in NAMES.split():
            sys.exit(f"there is no benchmark {name}; there are: {NAMES}")
        print(f"\n== {name}", flush=True)
        failed |= subprocess.call([sys.executable, "-m", f"benchmarks.{name}"])
    sys.exit(1 if failed else 0)
