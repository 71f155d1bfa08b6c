"""`surefoot chase`."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from surefoot.apps.chase.flags import LAYOUT_FLAGS, chase_flags, check_usage, keeps_house, settings_in
from surefoot.core.errors import InputError
from surefoot.core.run import Run
from surefoot.launcher.commands import examples
from surefoot.launcher.options import Settings, settings_options
from surefoot.launcher.session import Setup
from surefoot.runtime.runs import home_folder

if TYPE_CHECKING:
    from surefoot.apps.chase import Desk

_DESK = "surefoot.chase.desk"  # A new run has read the file by the time that `build` is called.


@click.command(
    "chase",
    epilog=examples(
        "surefoot chase invoices.xlsx --list",
        "surefoot chase invoices.csv --no-model --pdfs invoices/",
        "surefoot chase",
        'surefoot chase --question "Only chase Maria"',
        'surefoot chase --promised "Maria Santos" --until 2027-01-15',
        'surefoot chase --client "Nordlys GmbH" --language de',
        "surefoot chase --history Maria",
    ),
)
@click.argument("file", required=False, type=click.Path())
@chase_flags
@settings_options
def command(settings: Settings, file: str | None, **flags: Any) -> None:
    """Write reminders for the overdue invoices in FILE (CSV or Excel). Each needs your yes.

    FILE may be a folder or a quoted pattern, of which the newest is read. It is remembered, as are the
    contacts and the folders.
    """
    from surefoot.apps.chase.views import housekeeping, overviews

    check_usage(flags, settings)
    request = _Request(file, flags, settings)
    if flags["forget"]:
        from surefoot.apps.chase.desk import forget_layout

        forget_layout(request.path(), home_folder(), flags["encoding"])
    shows = flags["only_list"] or flags["ageing"] or flags["csv"] or flags["history"] is not None
    only_stores = keeps_house(flags) or (
        settings_in(flags) and not (file or flags["dry_run"] or flags["question"] or flags["unattended"])
    )
    if keeps_house(flags) or settings_in(flags):
        housekeeping.keep_house(
            flags, request.known(), is_named=bool(file), is_all=bool(only_stores and not shows)
        )
    if flags["history"] is not None:
        overviews.show_history(request.known(), flags["history"], settings.as_json)
    elif flags["ageing"] or flags["csv"]:
        overviews.show_ageing(request.open(), flags["csv"], settings.as_json)
    elif flags["only_list"]:
        from surefoot.apps.chase.views.invoices import show_list

        show_list(request.open(), settings.as_json)
    elif not only_stores:
        _chase(request)


class _Request:
    """The flags, with what they leave out taken from what is remembered."""

    def __init__(self, file: str | None, flags: Mapping[str, Any], settings: Settings) -> None:
        from surefoot.apps.chase.memory import recall

        self.flags, self.settings, self._memory = flags, settings, recall(home_folder())
        typed = {"file": file, "contacts": flags["contacts"], "outbox": flags["outbox"]}
        self._given: dict[str, Any] = {
            name: path and _absolute(path) for name, path in typed.items() if path is not None
        }
        if file == "":
            raise click.UsageError("FILE is empty. Name an invoice file, or leave it out.")
        if flags["no_model"] or settings.model:
            self._given["no_model"] = flags["no_model"]
        self._values = vars(self._memory.preferences) | self._given

    def path(self) -> Path:
        from surefoot.apps.chase.exports import latest

        if not self._values["file"]:
            raise click.UsageError("Name an invoice file. After the first time it is remembered.")
        if (
            "file" not in self._given
            and not set(self._values["file"]) & set("*?")
            and not os.path.exists(self._values["file"])
        ):
            raise InputError(
                f"The file that was read last time, {self._values['file']}, is gone. Name your latest export."
            )
        return latest(self._values["file"], self._values["contacts"])

    def options(self) -> dict[str, Any]:
        from surefoot.apps.chase.preferences import checked
        from surefoot.terminal import prompts

        flags, contacts = self.flags, self._values["contacts"]
        if contacts and "contacts" not in self._given and not os.path.exists(contacts):
            raise InputError(
                f'The contact list {contacts} is gone. Name another with --contacts, or pass --contacts "".'
            )
        return {
            "file": str(self.path()),
            **{name: self._values[name] for name in ("contacts", "outbox") if self._values[name]},
            "as_of": flags["as_of"] and flags["as_of"].date().isoformat(),
            "choices": {name: flags[name] for name in LAYOUT_FLAGS},
            "dry_run": flags["dry_run"],
            "gap_days": flags["gap_days"],
            "again_before": time.time() if flags["again"] else 0.0,
            "draft_first": flags["unattended"] or not prompts.interactive(),
            "no_model": self._values["no_model"] or flags["unattended"],
            "unattended": flags["unattended"],
            "preferences": checked(settings_in(flags), self._memory) if flags["dry_run"] else {},
        }

    def open(self, options: Mapping[str, Any] | None = None) -> "Desk":
        """Only a file that could be read is remembered."""
        from surefoot.apps.chase.preferences import store

        desk = _open(options or self.options())
        if not desk.job.dry_run and self._values != vars(self._memory.preferences):
            with suppress(InputError):  # A home that cannot be written is reported when a mail is to go.
                store(home_folder(), self._given)
        return desk

    def known(self) -> "Desk | None":
        """The named file, or else the remembered one if it can still be read."""
        try:
            return self.open() if self._values["file"] else None
        except InputError:
            if "file" in self._given:
                raise
            return None


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))


def _chase(request: _Request) -> None:
    from surefoot.apps.chase import GOAL
    from surefoot.apps.chase.views import start
    from surefoot.apps.chase.views.session import ChaseSession

    options, question = request.options(), request.flags["question"] or GOAL
    desk = click.get_current_context().meta[_DESK] = request.open(options)
    start.show_notes(desk)
    if start.takes_promise(desk, question):
        return
    is_chase = start.prepare(desk, question)
    request.settings.check_model_names()
    with ChaseSession(options, request.settings, is_quiet=is_chase or desk.job.no_model) as session:
        session.exit(session.ask(question))


def _open(options: Mapping[str, Any]) -> "Desk":
    from surefoot.apps.chase import Desk, Job
    from surefoot.apps.chase.records import Choices

    fields = dict(options)
    fields["as_of"] = date.fromisoformat(options["as_of"]) if options.get("as_of") else None
    fields["choices"] = Choices(**options.get("choices", {}))
    return Desk(Job(**fields), home_folder())


def build(options: Mapping[str, Any], *, is_alone: bool = True) -> Setup:
    """The agent for these options. `{"file": PATH}` is enough."""
    from surefoot.apps.chase.toolsets import setup_for
    from surefoot.apps.chase.views.start import show_notes

    context = click.get_current_context(silent=True)
    if not (desk := context.meta.get(_DESK) if context else None):
        desk = _open(options)
        show_notes(desk)
    return setup_for(desk, is_alone=is_alone)


def report(run: Run) -> None:
    """The table of what was sent, declined and skipped."""
    from surefoot.apps.chase.views.reminders import show_outcomes

    show_outcomes(run)


def toolset(file: str) -> Setup:
    return build({"file": file}, is_alone=False)


toolset_report = report
