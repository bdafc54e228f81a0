"""`quix_counter.py BROKER PREFIX`: counts each table's commands exactly once, and plays no poker."""

import sys
import time

from quixstreams import Application


def count(command, state):
    seq = state.get("seq", 0) + 1
    state.set("seq", seq)
    return {"seq": seq, "command": command["id"]}


broker, prefix = sys.argv[1:]
app = Application(
    broker,
    consumer_group=f"{prefix}.dealers",
    auto_offset_reset="earliest",
    processing_guarantee="exactly-once",
    commit_interval=0.1,
    state_dir=f"state-{prefix}",
    loglevel="WARNING",
)
counted = app.dataframe(app.topic(f"{prefix}.commands")).apply(count, stateful=True)
counted.set_timestamp(lambda *_: int(time.time() * 1000)).to_topic(app.topic(f"{prefix}.events"))
app.run()
