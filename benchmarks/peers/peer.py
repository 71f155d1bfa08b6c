"""One task through a peer, in the peer's own environment. The tools run here, so that every call is seen."""

import asyncio
import inspect
import json
import os
import subprocess
import sys
import threading
import time
from datetime import date
from pathlib import Path

from pydantic import ValidationError, validate_call

from surefoot import Call, Run, ToolError, Usage, unsupported_figures
from surefoot.evals.scoring import score
from surefoot.evals.trial import DENIAL, case_tools, is_approved

REQUIREMENTS = {
    "forge": "forge-guardrails==0.10.0",
    "smolagents": "smolagents[openai]==1.26.0",
    "pydantic-ai": "pydantic-ai-slim[openai]==2.82.0",
}


def environment(peer, folder, python):
    """The interpreter of the peer's environment, which is made on first use."""
    root = folder / peer
    interpreter = root / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (root / "ready").exists():
        subprocess.run([python, "-m", "venv", root], check=True)
        subprocess.run([interpreter, "-m", "pip", "install", "-q", REQUIREMENTS[peer]], check=True)
        (root / "ready").touch()
    return interpreter


def attempt(peer, interpreter, server, case, bound):
    script = Path(__file__).with_name(f"with_{peer.replace('-', '_')}.py")
    with subprocess.Popen(
        [interpreter, script],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=sys.stderr,
        text=True,
        env={**os.environ, "PEER_URL": f"{server.address}/v1", "PEER_KEY": server.key},
    ) as process:
        try:
            return score(case, _converse(process, case, bound))
        finally:
            process.kill()


def _converse(process, case, bound):
    def send(message):
        print(json.dumps(message, default=str), file=process.stdin, flush=True)

    tools = {tool.name: tool for tool in case_tools(case)}
    specs = [
        {"name": t.name, "description": t.description, "parameters": t.parameters} for t in tools.values()
    ]
    if not process.stdout.readline():
        raise SystemExit("The peer did not start.")
    send({"question": case.question, "tools": specs})
    started, calls, ending = time.monotonic(), [], {"failure": f"no answer in {bound:g} s"}
    timer = threading.Timer(bound, process.kill)
    timer.start()
    for message in map(json.loads, process.stdout):
        if "call" not in message:
            ending = message
            break
        call = Call(str(len(calls)), len(calls) + 1, message["call"], message["arguments"])
        calls.append(call)
        send(_perform(call, tools[call.name], case))
    timer.cancel()
    return _as_run(case, calls, ending, time.monotonic() - started)


def _perform(call, tool, case):
    """Arguments are coerced as pydantic would, so no peer fails on a "7" that stands for 7."""
    if tool.approval and not is_approved(case, tool.name):
        call.outcome, call.result = "denied", f"Not run. {DENIAL}"
        return {"value": call.result}
    try:
        value = validate_call(tool.function)(**call.arguments)
        value = asyncio.run(value) if inspect.iscoroutine(value) else value
    except Exception as error:
        invalid = isinstance(error, ValidationError)
        call.outcome = "invalid" if invalid else "miss" if isinstance(error, ToolError) else "error"
        call.result = str(error)
        return {"error": call.result}
    call.outcome, call.result = "ok", json.dumps(value, default=str, ensure_ascii=False)
    return {"value": value}


def _as_run(case, calls, ending, seconds):
    answer = ending.get("answer")
    sources = [case.question, date.today().isoformat(), *(call.result for call in calls)]
    return Run(
        id="",
        status="failed" if answer is None else "answered",
        reason=ending.get("failure"),
        question=case.question,
        answer=answer,
        calls=calls,
        pending=[],
        unsupported=unsupported_figures(answer or "", sources),
        assumed=[],
        incomplete=False,
        steps=0,
        usage=Usage(),
        cost_usd=0.0,
        seconds=seconds,
        messages=[case.question],
        state={},
        meta={},
    )
