"""A run with side effects, and ways to kill it or fill its disk."""

import os
import signal
import sys
import time
from pathlib import Path

from surefoot import Agent, Context, tool
from surefoot.testing import ScriptedModel, call

SCRIPT = [
    [call("look", n=1), call("look", n=2)],
    call("pay", n=1),
    [call("mail", n=2), call("save", n=3), call("pay", n=4)],
    "Done.",
]
EFFECTS = ["1", "2", "4"]


def effects(folder):
    path = Path(folder) / "effects"
    return path.read_text().split() if path.exists() else []


def make_agent(folder, pause=lambda: None):
    def happen(n: int):
        pause()
        with open(Path(folder) / "effects", "a") as file:
            file.write(f"{n}\n")
        pause()
        return f"did {n} ✓"

    @tool(effect="read")
    def look(n: int):
        return f"saw {n}"

    @tool(effect="idempotent")
    def save(n: int, ctx: Context):
        ctx.state["saves"] = ctx.state.get("saves", 0) + 1
        pause()

    model = ScriptedModel(lambda request: SCRIPT[sum(hasattr(m, "calls") for m in request.messages)])
    tools = [look, save, tool(happen, name="pay"), tool(happen, name="mail", approval=True)]
    return Agent(model, tools, on_approval=lambda call: True, home=folder)


def finish(folder):
    """Go on as a person would, who checks whether a call of unknown outcome took effect."""
    agent = make_agent(folder)
    run = agent.run("Go", "r")
    while run.status == "waiting":
        [lost] = run.pending
        agent.resolve("r", lost.id, happened=str(lost.arguments["n"]) in effects(folder))
        run = agent.resume("r")
    return run


def kill_at(folder, point):
    """Die at the given one of the moments after each record, and around each effect inside a tool."""
    from surefoot.runtime.journal import Journal

    left, append = point, Journal.append

    def pause():
        nonlocal left
        if (left := left - 1) == 0:
            os.kill(os.getpid(), signal.SIGKILL)

    def append_then_pause(self, record):
        stored = append(self, record)
        pause()
        return stored

    Journal.append = append_then_pause
    make_agent(folder, pause).run("Go", "r")


def fill_disk_at(folder, size):
    import resource

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    run = make_agent(folder).run("Go", "r")
    assert run.status == "answered" or "cannot be written" in run.reason


def report_events(folder, pipe):
    """Run slowly, and report each finished call outside the journal."""
    for event in make_agent(folder, lambda: time.sleep(0.002)).stream("Go", "r"):
        if event.type == "call_finished":
            os.write(pipe, f"{event.call_id}\n".encode())


def in_child(function, *args):
    """Start a real process. Forking spares each of many a start-up."""
    if pid := os.fork():
        return pid
    try:
        function(*args)
    except BaseException as error:
        print(repr(error), file=sys.stderr)
        os._exit(1)
    os._exit(0)


def exit_code(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
