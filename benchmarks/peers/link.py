"""A peer's end of the pipe to run.py, which sends the tasks and runs the tools. Standard library only."""

import json
import os
import sys
import threading

URL, KEY = os.environ["PEER_URL"], os.environ["PEER_KEY"]
INSTRUCTIONS = "You are a helpful assistant. Use the available tools to answer the user."

_pipe, sys.stdout = sys.stdout, sys.stderr
_lock = threading.Lock()


def _exchange(message):
    with _lock:
        print(json.dumps(message, default=str), file=_pipe, flush=True)
        return json.loads(sys.stdin.readline())


def remote(spec, miss):
    """The tool as a function. When it fails, `miss` is raised: the peer's own exception for that."""

    def call(*args, **kwargs):
        arguments = dict(zip(spec["parameters"]["properties"], args, strict=False), **kwargs)
        reply = _exchange({"call": spec["name"], "arguments": arguments})
        if "error" in reply:
            raise miss(reply["error"])
        return reply["value"]

    return call


def serve(solve):
    """Answer one task with `solve(question, tools)`. The clock starts here, after the imports."""
    task = _exchange({"ready": True})
    try:
        outcome = {"answer": str(solve(task["question"], task["tools"]))}
    except Exception as error:
        outcome = {"failure": f"{type(error).__name__}: {error}"[:300]}
    _exchange(outcome)
