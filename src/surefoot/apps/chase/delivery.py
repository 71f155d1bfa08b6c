"""Sends an approved draft once: check the file again, reserve in the ledger, send, record."""

import re
from contextlib import suppress
from email.message import EmailMessage

from surefoot import InputError
from surefoot.apps.chase import unattended
from surefoot.apps.chase.accounts import Account
from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.ledger import Entry, State
from surefoot.apps.chase.mail import Postman
from surefoot.apps.chase.message import compose, write_to_outbox
from surefoot.apps.chase.progress import PARTLY, Draft, Result, facts_of
from surefoot.apps.chase.records import Paid
from surefoot.apps.chase.text import fold, long_date
from surefoot.apps.chase.writing.fact_check import DAYS_OVERDUE
from surefoot.apps.chase.writing.stages import COURTESY


def what_changed(desk: Desk, draft: Draft, account: Account) -> str | None:
    """Why a draft must not go as it stands, by what the desk last read."""
    now = facts_of(account.invoices)
    reasons = {number: reason for reason, numbers in account.left_out.items() for number in numbers}
    for invoice in account.invoices:
        if reason := desk.superseded(invoice, draft.written):
            reasons[invoice.id] = reason
    for number, facts in draft.facts.items():
        if number in reasons:
            return f"invoice {number}: {reasons[number]}"
        if number not in now:
            paid = isinstance(desk.book.own(draft.key, number), Paid)
            return f"invoice {number} {'has been paid' if paid else 'is no longer listed as overdue'}"
        if now[number] != facts:
            return f"invoice {number} is now {now[number]}"
    if account.to != draft.to:
        return f"the address is now {account.to}"
    if draft.for_outbox and (smtp := desk.memory.sender.smtp):
        return f"it was written for the outbox, and mail now goes through {smtp.host}"
    if (draft.stage == COURTESY) != (account.stage == COURTESY):
        return "the due date has passed"
    if draft.written and account.thread and account.thread[-1].at > draft.written:
        return f"another mail went on {long_date(account.thread[-1].on)}"
    says_days = draft.author == "model" and re.search(DAYS_OVERDUE, f"{draft.subject} {draft.body}")
    if draft.as_of != desk.as_of.isoformat() and (draft.counts_days or says_days):
        return "it counts days overdue from an earlier date"
    return None


def deliver(desk: Desk, draft: Draft, run_id: str) -> tuple[Result, str]:
    """What came of it, and the detail.

    An `InputError` means that nothing was sent. After `OutcomeUnknown` the reservation stands.
    """
    key = f"{run_id}/{draft.number}"
    with desk.lock:
        if desk.job.dry_run:
            desk.refresh()
            change = what_changed(desk, draft, desk.account(draft.key))
            return ("outdated", change) if change else ("dry run", "nothing was sent or recorded")
        with desk.ledger.locked():
            desk.refresh()
            if earlier := desk.ledger.get(key):
                if earlier.state in ("sent", "prepared"):
                    return earlier.state, "before the run was interrupted"
                # Only a person's word that it did not go brings a reserved draft back here.
                desk.ledger.write(earlier, "released")
            account = desk.account(draft.key)
            change = what_changed(desk, draft, account)
            if draft.unattended and not change:
                change = unattended.objection(desk, account, desk.writer.named(draft.unattended))
            if change:
                return "outdated", change
            message = compose(draft, desk.memory.sender, account.thread)
            entry = _entry(key, draft, account, str(message["Message-ID"]))
            desk.ledger.write(entry, "reserved")
    try:
        result, detail = _hand_over(desk, draft, message, run_id)
    except InputError:
        _record(desk, entry, "released")
        raise
    _record(desk, entry, "sent" if result == "sent" else "prepared")
    return result, detail


def _entry(key: str, draft: Draft, account: Account, message_id: str) -> Entry:
    invoices = [invoice for invoice in account.invoices if invoice.id in draft.facts]
    return Entry(
        key,
        "reserved",
        account.as_of,
        0.0,
        draft.client,
        draft.to,
        {i.id: i.due.isoformat() for i in invoices},
        {i.id: f"{i.balance.currency} {i.balance.amount}" for i in invoices},
        {i.id: str(i.paid) for i in invoices if i.paid},
        draft.stage,
        draft.subject,
        message_id,
        draft.unattended,
    )


def _record(desk: Desk, entry: Entry, state: State) -> None:
    # If this cannot be written the reservation stands, which errs on the side of not chasing twice.
    with suppress(InputError), desk.lock, desk.ledger.locked():
        desk.ledger.write(entry, state)


def _hand_over(desk: Desk, draft: Draft, message: EmailMessage, run_id: str) -> tuple[Result, str]:
    if desk.memory.sender.smtp is None:
        name = "-".join([*fold(draft.client)[:30].split(), run_id, str(draft.number)])
        return "prepared", write_to_outbox(message, desk.outbox, name).name
    refused = Postman(desk.memory.sender, desk.preferences.token_command).send(message)
    return "sent", f"to {draft.to}" + (f"{PARTLY}{', '.join(refused)}" if refused else "")
