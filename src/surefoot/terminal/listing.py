"""The list of runs. It is drawn without Rich, whose import would take longer than all the rest."""

import os
import shutil
import sys
import time
from collections.abc import Sequence

import click

from surefoot.runtime.stores.listing import RunSummary
from surefoot.terminal.text import dollars, one_line

_COLOURS = {"answered": "green", "failed": "red", "damaged": "red", "running": "cyan"}
_AGES = ((365 * 86400, "y"), (86400, "d"), (3600, "h"), (60, "m"))
_PIPED_QUESTION = 200


def list_runs(runs: Sequence[RunSummary]) -> None:
    heading = ("RUN", "STATUS", "AGE", "COST")
    rows = [
        (one_line(run.id), one_line(run.status), _age(run.updated), dollars(run.cost_usd)) for run in runs
    ]
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    room = _PIPED_QUESTION
    if sys.stdout.isatty():
        room = max(10, shutil.get_terminal_size().columns - sum(widths) - 2 * len(widths))

    def line(row: Sequence[str], question: str, colour: str | None = None) -> str:
        name, status, age, cost = (
            pad(cell, width)
            for pad, cell, width in zip(2 * [str.ljust] + 2 * [str.rjust], row, widths, strict=True)
        )
        status = click.style(status, fg=colour) if colour and not os.environ.get("NO_COLOR") else status
        return "  ".join((name, status, age, cost, one_line(question, room))).rstrip()

    lines = [
        line(row, run.question, _COLOURS.get(run.status, "yellow"))
        for row, run in zip(rows, runs, strict=True)
    ]
    click.echo("\n".join([click.style(line(heading, "QUESTION"), dim=True), *lines]))


def _age(updated: float) -> str:
    seconds = time.time() - updated
    return next((f"{seconds // size:.0f}{unit}" for size, unit in _AGES if seconds >= size), "now")
