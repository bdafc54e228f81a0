"""`plot.py FILE` draws p99 latency against load, from JSON on standard input."""

import json
import sys

from matplotlib.figure import Figure

figure = Figure(figsize=(7, 3.6), layout="constrained")
axes = figure.subplots()
for name, by_load in json.load(sys.stdin).items():
    axes.plot([int(load) for load in by_load], list(by_load.values()), marker="o", label=name)
axes.set(xlabel="actions a second", ylabel="p99 from sent to entry read, ms", yscale="log")
axes.yaxis.set_major_formatter("{x:g}")
axes.grid(which="both", alpha=0.25)
axes.legend(frameon=False)
axes.spines[["top", "right"]].set_visible(False)
figure.savefig(sys.argv[1], dpi=110)
