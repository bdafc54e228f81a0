"""One event is one line, in either format."""

import json
import subprocess
import sys

SCRIPT = r"""
import asyncio, logging, sys, threading
from croupier.service.logs import start_logging

def fail(error):
    raise error

start_logging("dealer", sys.argv[1], "info")
logging.getLogger("croupier.dealer").info("table %s", "t1\nerror \x1b[2J")
logging.getLogger("a.library").info("chatter")
for error in (asyncio.CancelledError(), KeyError("lost")):
    thread = threading.Thread(target=fail, args=[error])
    thread.start()
    thread.join()
"""


def logged(log_format):
    done = subprocess.run([sys.executable, "-c", SCRIPT, log_format], capture_output=True, text=True)
    return done.stderr.splitlines()


def test_json_lines_keep_a_users_text_and_a_threads_failure_whole():
    said, failed = map(json.loads, logged("json"))
    assert (said["level"], said["service"], said["message"]) == ("info", "dealer", "table t1\nerror \x1b[2J")
    assert (failed["level"], failed["error"].splitlines()[-1]) == ("error", "KeyError: 'lost'")


def test_text_lines_cannot_be_split_or_made_to_drive_a_terminal():
    said, failed = logged("text")
    assert " info dealer table t1" in said
    assert "\x1b" not in said
    assert "KeyError" in failed
