"""A long run's journal size, and the time to resume it for one more step: `long_run.py STEPS URL`."""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path

from task import QUESTION
from with_surefoot import build_agent

steps, url = int(sys.argv[1]), sys.argv[2]
build = partial(build_agent, url, f"steps-{steps}-delay-0", window=1_000_000)  # So that nothing is trimmed.
agent = build()
run = agent.run(QUESTION)
assert (run.status, run.steps) == ("answered", steps), run.reason
size = (Path(os.environ["SUREFOOT_HOME"]) / "runs" / f"{run.id}.jsonl").stat().st_size

fresh = build()
start = time.perf_counter()
resumed = fresh.resume(run.id, "Are you done?")
seconds = time.perf_counter() - start
assert (resumed.status, resumed.steps) == ("answered", steps + 1), resumed.reason
print(json.dumps({"kb": size / 1000, "ms": seconds * 1000}))
