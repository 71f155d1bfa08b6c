"""One measurement of one contender, in a process of its own: `measure.py CONTENDER MEASURE URL`."""

import gc
import importlib
import json
import os
import resource
import sys
import time
from functools import cache

SHORT, FURTHER, AT_ONCE = 3, 100, 500


def finish(outcome):
    """The floor is a plain function, and is spared the import of asyncio."""
    if not isinstance(outcome, str):
        outcome = loop().run_until_complete(outcome)
    assert outcome == "Done.", outcome


@cache
def loop():
    import asyncio

    return asyncio.new_event_loop()


def timed(run):
    start = time.perf_counter()
    finish(run())
    return time.perf_counter() - start


def new_process(build, url):
    finish(build(url, f"steps-{SHORT}-delay-0")())
    return {}


def further_step(build, url):
    short, long = (build(url, f"steps-{steps}-delay-0") for steps in (SHORT, SHORT + FURTHER))
    finish(short())
    return {"ms": (timed(long) - timed(short)) / FURTHER * 1000}


def at_once(build, url):
    import asyncio

    async def together():
        return await asyncio.gather(*(run() for _ in range(AT_ONCE)), return_exceptions=True)

    run = build(url, f"steps-{SHORT}-delay-200")
    finish(run())
    handles, start = len(os.listdir("/dev/fd")), time.perf_counter()
    answers = loop().run_until_complete(together())
    seconds = time.perf_counter() - start
    gc.disable()  # A handle that only the collector would close counts as left open.
    loop().run_until_complete(asyncio.sleep(0.1))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "seconds": seconds,
        "mb": peak / 1e6,
        "lost": AT_ONCE - answers.count("Done."),
        "handles": len(os.listdir("/dev/fd")) - handles,
    }


if __name__ == "__main__":
    contender, measure, url = sys.argv[1:]
    print(json.dumps(globals()[measure](importlib.import_module(f"with_{contender}").build, url)))
