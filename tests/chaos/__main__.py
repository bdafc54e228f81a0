"""`python -m tests.chaos [FAULTS [SEED]]`: that many on three brokers, and a quarter on the embedded log.

The seed fixes the order of the faults, though not where they land. A failed run keeps its folder.
"""

import logging
import shutil
import sys
import tempfile
from pathlib import Path
from random import Random

from tests.chaos import campaigns


def main(strikes=50, seed=1):
    logging.disable(logging.WARNING)
    for campaign, count in ((campaigns.embedded, strikes // 4), (campaigns.on_kafka, strikes)):
        folder = Path(tempfile.mkdtemp(prefix="croupier-chaos-"))
        print(f"== {campaign.__name__.replace('_', ' ')}, in {folder}", flush=True)
        for name, total in campaign(folder, Random(seed), count).items():
            print(f"{total:>10,}  {name}")
        shutil.rmtree(folder)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
