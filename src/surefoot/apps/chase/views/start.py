"""Before a chase: what was read, what is missing, and whatever would stop the mail."""

from contextlib import suppress

from surefoot.apps.chase import unattended
from surefoot.apps.chase.answers import clients_in
from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.exports import age_in_days
from surefoot.apps.chase.mail import Postman
from surefoot.apps.chase.scope import Scope, understand
from surefoot.apps.chase.text import addresses, listed, long_date
from surefoot.apps.chase.writing.wishes import promised_day
from surefoot.core.errors import InputError
from surefoot.terminal import prompts
from surefoot.terminal.console import note
from surefoot.terminal.text import count, one_line

_MOST_PROBLEMS = 10


def show_notes(desk: Desk) -> None:
    """Which file this is, what was settled about it, and the rows that could not be read."""
    age = 0 if desk.job.as_of else age_in_days(desk.export)
    saved = f", saved {count(int(age), 'day')} ago" if age >= 1 else ""
    note(f"Reading {desk.path.name}{saved}.", "warn" if age > desk.preferences.max_age else "quiet")
    for line in desk.notes():
        note(line, "warn")
    _warn([f"Skipped. {row}" for row in desk.book.skipped if row.problem])


def _warn(lines: list[str]) -> None:
    for line in lines[:_MOST_PROBLEMS]:
        note(line, "warn")
    if len(lines) > _MOST_PROBLEMS:
        note(f"There are {len(lines):,} of these. --list shows them all.", "warn")


def takes_promise(desk: Desk, message: str) -> bool:
    """Record "Maria promised to pay on the 15th", and say whether the message was that."""
    if not (day := promised_day(message, desk.as_of)):
        return False
    names = [desk.book.clients[key][0].client for key in clients_in(message, desk.book)]
    if len(names) != 1:
        cause = f"It could be {listed(names)}" if names else "No client of the file is named"
        raise InputError(f"Who promised? {cause}. Pass --promised NAME --until {day}.")
    desk.remember_promise(names[0], day)
    note(
        f"{'Would hold' if desk.job.dry_run else 'Holding'} {names[0]} through {long_date(day)}.",
        "",
    )
    return True


def prepare(desk: Desk, message: str) -> bool:
    """If the message is a plain request to chase, raise `InputError` now for what would fail later."""
    if not (scope := understand(message, desk.book)):
        return False
    if desk.job.unattended:
        unattended.refuse_old_export(desk)
    _ = desk.writer
    for name in unattended.end_changed(desk):
        note(
            f"The template {name} has changed, which ends its approval. --allow {name} gives it again.",
            "warn",
        )
    is_attended = prompts.interactive() and not desk.job.unattended
    desk.require_currency(will_ask_addresses=is_attended)
    if is_attended:
        _ask_addresses(desk, scope)
    accounts = [account for account in desk.accounts() if scope.covers(account.key)]
    _warn(
        [
            f"Left out, {listed(a.left_out[why])} of {a.client}: {why}."
            for a in accounts
            for why in dict.fromkeys(a.pdf_faults)
        ]
    )
    will_send = (is_attended or desk.job.unattended) and any(account.invoices for account in accounts)
    if will_send and desk.memory.sender.smtp and not desk.job.dry_run:
        try:
            Postman(desk.memory.sender, desk.preferences.token_command).try_login()
        except InputError as error:
            raise InputError(f"Nothing was sent: {error}.") from None
    return True


def _ask_addresses(desk: Desk, scope: Scope) -> None:
    """Ask once for each address that is missing."""
    with suppress(EOFError):
        for account in desk.accounts():
            while account.needs_address and scope.covers(account.key):
                typed = prompts.ask(f"E-mail address for {one_line(account.client)}?", "(Enter: skip them)")
                if found := addresses(typed):
                    desk.remember_address(account.client, ", ".join(found))
                if found or not typed:
                    break
                note("That is not an e-mail address.")
