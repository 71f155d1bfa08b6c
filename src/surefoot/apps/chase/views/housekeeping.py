"""The flags that change what is stored, and the screen that shows it."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from surefoot.apps.chase import holds, preferences
from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.flags import CLIENT_FLAGS, settings_in
from surefoot.apps.chase.memory import Allowance, Memory, recall
from surefoot.apps.chase.money import Money
from surefoot.apps.chase.records import Book
from surefoot.apps.chase.text import listed, long_date, quoted
from surefoot.apps.chase.views.reminders import show_mail
from surefoot.apps.chase.views.settings import set_up
from surefoot.apps.chase.views.tables import show_section
from surefoot.core.errors import InputError
from surefoot.runtime.runs import home_folder
from surefoot.terminal.console import note, stderr, stdout


def keep_house(flags: Mapping[str, Any], desk: Desk | None, *, is_named: bool, is_all: bool) -> None:
    """With `is_named`, the file was given now, so a name must be in it. With `is_all`, no run follows."""
    if flags["dry_run"]:
        return
    home, book = home_folder(), desk.book if desk else None
    if flags["setup"]:
        set_up(home)
    _store(flags, book)
    if flags["hold"] or flags["release"] or flags["promised"]:
        _change_holds(flags, desk, is_named)
    for name in flags["revoke"]:
        preferences.revoke(home, name)
    if flags["allow"]:
        _allow(flags, book)
    if is_all and (
        flags["show_settings"] or flags["allow"] or flags["revoke"] or flags["client"] or settings_in(flags)
    ):
        _show_settings(recall(home), desk.as_of if desk else date.today())


def _store(flags: Mapping[str, Any], book: Book | None) -> None:
    home = home_folder()
    values = preferences.checked(settings_in(flags), memory := recall(home))
    if client := flags["client"]:
        if book is None:
            raise InputError("--client is looked up in your invoices. Name the file too.")
        name = holds.resolve(client, book, strict=True)
        own = preferences.checked({one: flags[one] for one in CLIENT_FLAGS if flags[one] is not None}, memory)
        preferences.store_for_client(home, book.clients[book.find(name)[0]][0].client, own)
    if folder := flags["new_templates"]:
        from surefoot.apps.chase.writing.templates import copy_defaults

        usual = values.get("language") or memory.preferences.language
        spoken = {usual, *(one.language for one in recall(home).clients.values() if one.language)}
        files = [file for one in sorted(spoken) for file in copy_defaults(Path(folder), one[:2], usual[:2])]
        note(f"Wrote {listed([file.name for file in files], 24) or 'nothing new'} in {folder}.", "")
        values["templates"] = folder
    if values.get("templates"):
        from surefoot.apps.chase.writing.letters import Writer

        Writer(memory.sender, replace(memory.preferences, **values))
    if values:
        preferences.store(home, values)


def _change_holds(flags: Mapping[str, Any], desk: Desk | None, is_named: bool) -> None:
    home, book = home_folder(), desk.book if desk else None
    until = flags["until"] and flags["until"].date()
    as_of = flags["as_of"].date() if flags["as_of"] else date.today()
    held, promised = (
        [holds.resolve(n, book, strict=is_named) for n in flags[f]] for f in ("hold", "promised")
    )
    for name in flags["release"]:
        holds.release(home, name, book)
    for name in held:
        holds.hold(home, name, until, book)
    for name in promised:
        holds.promise(home, name, until, book, as_of)
    for line in _hold_lines(recall(home), as_of) or ["Nothing is on hold."]:
        note(line, "")
    for name in (*held, *promised):
        if desk and not desk.book.find(name):
            note(f"{quoted(name)} is no client or invoice in {desk.path.name}. Check the spelling.", "warn")


def _hold_lines(memory: Memory, as_of: date) -> list[str]:
    held = [
        f"On hold {f'until {long_date(until)}' if until else 'for good'}: {name}"
        for name, until in memory.holds.items()
    ]
    promises = [(name, one.day) for name, one in memory.promises.items() if (as_of - one.day).days < 30]
    return held + [f"Promised to pay by {long_date(day)}: {name}" for name, day in promises]


def _allow(flags: Mapping[str, Any], book: Book | None) -> None:
    from surefoot.apps.chase.writing.letters import Writer, samples

    memory = recall(home_folder())
    amounts, writer = preferences.caps(flags["max_amount"], book), Writer(memory.sender, memory.preferences)
    named = [name.partition(".")[::2] for name in flags["allow"]]
    templates = [writer.template(stage, language or memory.preferences.language) for stage, language in named]
    for template in templates:
        subject, body = template.render(writer.variables(samples(template.name)[0]))
        note(f"You are approving the template {template.name}. For a made-up invoice, it reads:", "bold")
        show_mail(f"Subject: {subject}\n\n{body}")
        stderr().line()
    preferences.allow(home_folder(), templates, amounts, flags["max_count"])


def _terms(allowance: Allowance) -> str:
    if allowance.has_ended:
        return "ended, since the template changed"
    caps = [str(Money(Decimal(cap), code)) for code, cap in allowance.amounts.items()]
    return f"up to {listed(caps, 30)} a mail, and {allowance.count:,} a day"


def _show_settings(memory: Memory, as_of: date) -> None:
    console, sender, stored = stdout(), memory.sender, memory.preferences
    route = f"through {sender.smtp.host}" if sender.smtp else "to the outbox"
    values = vars(stored) | {
        "token_command": stored.token_command and "set",
        "no_model": stored.no_model and "yes",
    }
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in values.items() if value]
    show_section(
        console,
        "Settings",
        [f"mail goes {route}" + f", from {sender.address}" * bool(sender.address), *lines],
    )
    clients = (
        (one.name, [f"{k} {v}" for k, v in vars(one).items() if v and k != "name"])
        for one in memory.clients.values()
    )
    show_section(console, "Clients", (f"{name}: {'; '.join(own)}" for name, own in clients if own))
    show_section(console, "Holds", _hold_lines(memory, as_of))
    allowed = (f"{name}: {_terms(one)}" for name, one in memory.allowances.items())
    show_section(console, "Approved in advance, for --unattended", allowed)
