"""`surefoot worker`."""

import asyncio
import logging
import os
import signal
from typing import TYPE_CHECKING

import click

from surefoot.core.errors import InputError
from surefoot.launcher.commands import INTERRUPTED, examples
from surefoot.launcher.environment import load_keys
from surefoot.launcher.options import place_options
from surefoot.terminal.text import safe

if TYPE_CHECKING:
    from surefoot.temporal import Worker


@click.command(
    "worker", epilog=examples("surefoot worker agents.py", "surefoot worker agents.py --queue billing")
)
@click.argument("file", type=click.Path())
@click.option("--temporal", metavar="HOST:PORT", help="Default: $TEMPORAL_ADDRESS, else localhost:7233.")
@click.option("--queue", metavar="NAME", default="surefoot", help="The task queue. Default: surefoot.")
@click.option(
    "--concurrency",
    metavar="N",
    type=click.IntRange(1, 10_000),
    default=50,
    help="Runs at once. Default: 50.",
)
@place_options
def command(file: str, temporal: str | None, queue: str, concurrency: int) -> None:
    """Serve the agents of a Python file to clients on any machine.

    Each goes by the name of its variable. A function called deps is given a run's meta, and returns its deps.
    The store must be Postgres. On Ctrl-C or SIGTERM the worker finishes its calls and hands its runs on.
    """
    from surefoot.agent import Agent
    from surefoot.temporal import Worker
    from surefoot.temporal.connection import quieten
    from surefoot.tools.python_files import load_module

    load_keys()
    names = vars(load_module(file))
    agents = {name: value for name, value in names.items() if isinstance(value, Agent) and name[0] != "_"}
    if not agents:
        raise InputError(f"{file} has no agent. Assign one to a variable, as in: support = Agent(...)")
    if not (names.get("deps") is None or callable(names["deps"])):
        raise InputError(f"{file}: deps must be a function, which is given a run's meta. Or rename it.")
    worker = Worker(agents, deps=names.get("deps"), temporal=temporal, queue=queue, concurrency=concurrency)
    logging.getLogger("surefoot.temporal").setLevel(logging.INFO)
    (log := logging.getLogger("surefoot")).addHandler(handler := _Lines())  # It has tools' tracebacks too.
    click.get_current_context().call_on_close(lambda: log.removeHandler(handler))
    quieten()
    asyncio.run(_serve(worker))


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        click.echo(safe(self.format(record)), err=True)


async def _serve(worker: "Worker") -> None:
    loop, signals = asyncio.get_running_loop(), (signal.SIGINT, signal.SIGTERM)

    def stop() -> None:
        click.echo("Finishing the calls that have begun. Ctrl-C again cuts them short.", err=True)
        worker.stop()

    def on_signal(number: int, frame: object) -> None:
        for each in signals:
            signal.signal(each, lambda *_: os._exit(INTERRUPTED))  # Their journals need no farewell.
        loop.call_soon_threadsafe(stop)

    before = {each: signal.signal(each, on_signal) for each in signals}
    try:
        await worker.run()
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)
