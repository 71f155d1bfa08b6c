"""The `surefoot` command, with what it spent in the engine written to the file that PROFILE names."""

import atexit
import json
import os
import time
from collections import Counter
from pathlib import Path

from surefoot.cli import main
from surefoot.models.embedded import engine, server

spent = Counter()
usage, make_room = engine._usage, server.Server.make_room


def noted_usage(reply):
    timings = reply["timings"]
    spent.update(prompt=timings["prompt_ms"] / 1000, output=timings["predicted_ms"] / 1000)
    spent.update(prompt_tokens=timings["prompt_n"], output_tokens=timings["predicted_n"])
    return usage(reply)


def timed_make_room(self, tokens):
    began = time.perf_counter()
    make_room(self, tokens)
    spent.update(loading=time.perf_counter() - began)


engine._usage, server.Server.make_room = noted_usage, timed_make_room
atexit.register(lambda: Path(os.environ["PROFILE"]).write_text(json.dumps(spent), encoding="utf-8"))
main()
