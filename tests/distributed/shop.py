"""Agents for workers. Each effect is a line in the file `effects`, written by one call of the system."""

import os
import time
from pathlib import Path

from surefoot import Agent, Context, tool
from surefoot.testing import ScriptedModel, call


def happen(*words):
    with open("effects", "a") as effects:
        effects.write(" ".join(map(str, words)) + "\n")


def pay(item: str, ctx: Context):
    """It takes the seconds in the run's meta, half on each side of the effect, or waits for a file."""
    time.sleep(ctx.deps.get("seconds", 0) / 2)
    happen(ctx.run_id, ctx.call_id, item, os.getpid())
    time.sleep(ctx.deps.get("seconds", 0) / 2)
    while item == "slowly" and not Path("go").exists():
        time.sleep(0.02)
    return f"Paid {item}."


def look(item: str, ctx: Context):
    if item == "fatally":
        os._exit(9)
    return pay(item, ctx)


def follow_orders(request):
    """A message is a list such as "pay a, refund b". It tries again whatever did not work."""
    settled = {(one.name, one.arguments["item"]) for one in request.calls if one.outcome in ("ok", "denied")}
    steps = [tuple(step.split()) for step in request.said[-1].split(",")]
    left = [call(name, item=item) for name, item in steps if (name, item) not in settled]
    return left[:1] or f"Done, with {len(request.messages[0].files)} files."


def hand_on(request):
    return "Done." if request.calls else call("clerk", task=request.said[-1])


def deps(meta):
    if "break" in meta:
        raise KeyError(os.environ["SUREFOOT_STORE"])
    return meta


tools = [
    tool(pay, timeout=300),
    tool(pay, name="refund", approval=True, timeout=300),
    tool(look, effect="read"),
]
clerk = Agent(ScriptedModel(follow_orders), tools, max_steps=50)
desk = Agent(ScriptedModel(hand_on), [clerk.as_tool("clerk", "Pays.")])
hasty = Agent(ScriptedModel(follow_orders), tools, max_steps=1)
