"""`surefoot chase`."""

import functools
import os
import time
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from surefoot.apps.chase.flags import LAYOUT_FLAGS, chase_flags
from surefoot.core.run import Run
from surefoot.launcher.commands import examples
from surefoot.launcher.options import Settings, print_json, settings_options
from surefoot.launcher.session import Setup, run_command
from surefoot.runtime.runs import home_folder

if TYPE_CHECKING:
    from surefoot.apps.chase import Desk

_DESK = "surefoot.chase.desk"  # A new run has read the file by the time that `build` is called.


@click.command(
    "chase",
    epilog=examples(
        "surefoot chase invoices.csv",
        "surefoot chase invoices.xlsx --list",
        'surefoot chase invoices.csv --question "Only chase Maria"',
        'surefoot chase --hold "Maria Santos" --until 2027-01-31',
    ),
)
@click.argument("file", required=False, type=click.Path())
@chase_flags
@settings_options
def command(settings: Settings, file: str | None, **flags: Any) -> None:
    """Write reminders for the overdue invoices in FILE (CSV or Excel). Each needs your yes."""
    keeps_house = flags["setup"] or flags["hold"] or flags["release"]
    if flags["until"] and not flags["hold"]:
        raise click.UsageError("--until is the last day of a hold, so it needs --hold.")
    if (keeps_house or flags["forget"]) and flags["dry_run"]:
        raise click.UsageError("--dry-run records nothing, so it cannot change holds or settings.")
    if file and flags["forget"]:
        from surefoot.apps.chase.accounts import forget_layout

        forget_layout(Path(file).expanduser(), home_folder())
    if keeps_house:
        _keep_house(flags, _open(_options(file, flags)) if file else None)
    elif not file:
        raise click.UsageError("Name an invoice file, or pass --setup, --hold or --release.")
    if file and flags["only_list"]:
        _list(_open(_options(file, flags)), settings.as_json)
    elif file and not keeps_house:
        _chase(_options(file, flags), flags["question"], settings)


def _chase(options: Mapping[str, Any], question: str | None, settings: Settings) -> None:
    from surefoot.apps.chase import GOAL
    from surefoot.apps.chase.scope import understand
    from surefoot.apps.chase.views import reminders as screen
    from surefoot.terminal import prompts

    desk = click.get_current_context().meta[_DESK] = _open(options)
    screen.show_notes(desk)
    if scope := understand(question or GOAL, desk.book):
        desk.require_currency(will_ask_addresses=prompts.interactive())
        if prompts.interactive():
            screen.ask_addresses(desk, scope)
    run_command("chase", question or GOAL, options, settings)


def _options(file: str, flags: Mapping[str, Any]) -> dict[str, Any]:
    from surefoot.terminal import prompts

    paths = {"file": file, "contacts": flags["contacts"], "outbox": flags["outbox"]}
    return {
        **{name: os.path.abspath(os.path.expanduser(path)) for name, path in paths.items() if path},
        "as_of": flags["as_of"] and flags["as_of"].date().isoformat(),
        "choices": {name: flags[name] for name in LAYOUT_FLAGS},
        "dry_run": flags["dry_run"],
        "gap_days": flags["gap_days"],
        "again_before": time.time() if flags["again"] else 0.0,
        "draft_first": not prompts.interactive(),
    }


def _open(options: Mapping[str, Any]) -> "Desk":
    from surefoot.apps.chase import Desk, Job
    from surefoot.apps.chase.records import Choices

    fields = dict(options)
    fields["as_of"] = date.fromisoformat(options["as_of"]) if options.get("as_of") else None
    fields["choices"] = Choices(**options.get("choices", {}))
    return Desk(Job(**fields), home_folder())


def _keep_house(flags: Mapping[str, Any], desk: "Desk | None") -> None:
    from surefoot.apps.chase.holds import change_holds
    from surefoot.apps.chase.views import settings as screen

    if flags["setup"]:
        screen.set_up(home_folder())
    if flags["hold"] or flags["release"]:
        until = flags["until"] and flags["until"].date()
        holds = change_holds(
            home_folder(), flags["hold"], until, flags["release"], desk.book if desk else None
        )
        screen.show_holds(holds)


def _list(desk: "Desk", as_json: bool) -> None:
    from surefoot.apps.chase.views import invoices as screen

    if not as_json:
        screen.show_book(desk)
        return
    screen.show_beside_json(desk)
    overdue = [
        {
            "id": invoice.id,
            "client": invoice.client,
            "email": desk.email_of(invoice),
            "balance": str(invoice.balance.amount),
            "currency": invoice.balance.code,
            "due": invoice.due.isoformat(),
            "days_overdue": invoice.days_overdue(desk.as_of),
        }
        for invoice in desk.book.overdue(desk.as_of)
    ]
    print_json({"as_of": desk.as_of.isoformat(), "overdue": overdue})


def build(options: Mapping[str, Any]) -> Setup:
    """The agent for these options. `{"file": PATH}` is enough."""
    from surefoot.apps.chase import INSTRUCTIONS, chase_tools
    from surefoot.apps.chase.views import reminders as screen

    context = click.get_current_context(silent=True)
    if not (desk := context.meta.get(_DESK) if context else None):
        desk = _open(options)
        screen.show_notes(desk)
    return Setup(
        {"tools": chase_tools(desk), "instructions": INSTRUCTIONS, "require": ["list_invoices"]},
        dialogues={"send_email": functools.partial(screen.review, desk)},
    )


def report(run: Run) -> None:
    """The table of what was sent, declined and skipped."""
    from surefoot.apps.chase.views.reminders import show_outcomes

    show_outcomes(run)


def toolset(file: str) -> Setup:
    return build({"file": file})


toolset_report = report
