"""`python -m tests.format_1` adds today's new names to the promise. It never drops or alters one."""

import json
from pathlib import Path

from tests.format_1.surface import surface

file = Path(__file__).parent / "promised.jsonl"
promised = surface() | dict(map(json.loads, file.read_text().splitlines()))
file.write_text("".join(json.dumps(item) + "\n" for item in sorted(promised.items())))
