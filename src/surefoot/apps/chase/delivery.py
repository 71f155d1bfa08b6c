"""Sends an approved draft once: check the file again, reserve in the ledger, send, record."""

import re
from contextlib import suppress
from email.message import EmailMessage

from surefoot import InputError
from surefoot.apps.chase import mail
from surefoot.apps.chase.accounts import Desk
from surefoot.apps.chase.fact_check import DAYS_OVERDUE
from surefoot.apps.chase.ledger import Entry, State
from surefoot.apps.chase.progress import Draft, Result, facts_of
from surefoot.apps.chase.text import fold, id_key


def what_changed(desk: Desk, draft: Draft) -> str | None:
    """Why a draft must not go as it stands, by what the desk last read."""
    account = desk.account(draft.key)
    now = facts_of(account.invoices)
    reasons = {number: reason for reason, numbers in account.left_out.items() for number in numbers}
    for number, facts in draft.facts.items():
        if number in reasons:
            return f"invoice {number}: {reasons[number]}"
        if number not in now:
            paid = any(id_key(invoice.id) == id_key(number) for invoice in desk.book.paid)
            return f"invoice {number} {'has been paid' if paid else 'is no longer listed as overdue'}"
        if now[number] != facts:
            return f"invoice {number} is now {now[number]}"
    if account.to != draft.to:
        return f"the address is now {account.to}"
    if (
        draft.as_of != desk.as_of.isoformat()
        and draft.author == "model"
        and re.search(DAYS_OVERDUE, f"{draft.subject} {draft.body}")
    ):
        return "it counts days overdue from an earlier date"
    return None


def deliver(desk: Desk, draft: Draft, run_id: str) -> tuple[Result, str]:
    """What came of it, and the detail.

    An `InputError` means that nothing was sent. After `OutcomeUnknown` the reservation stands.
    """
    key = f"{run_id}/{draft.number}"
    with desk.lock:
        desk.refresh()
        if desk.job.dry_run:
            change = what_changed(desk, draft)
            return ("outdated", change) if change else ("dry run", "nothing was sent or recorded")
        with desk.ledger.locked():
            if earlier := desk.ledger.get(key):
                if earlier.state in ("sent", "prepared"):
                    return earlier.state, "before the run was interrupted"
                # Only a person's word that it did not go brings a reserved draft back here.
                desk.ledger.write(earlier, "released")
            if change := what_changed(desk, draft):
                return "outdated", change
            due = {i.id: i.due.isoformat() for i in desk.account(draft.key).invoices if i.id in draft.facts}
            entry = Entry(key, "reserved", desk.as_of, 0.0, draft.client, draft.to, due)
            message = mail.compose(draft, desk.memory.sender)
            desk.ledger.write(entry, "reserved")
    result, detail = _hand_over(desk, draft, message, run_id)
    states: dict[Result, State] = {"sent": "sent", "prepared": "prepared", "not sent": "released"}
    # If this cannot be written the reservation stands, which errs on the side of not chasing twice.
    with suppress(InputError), desk.lock, desk.ledger.locked():
        desk.ledger.write(entry, states[result])
    return result, detail


def _hand_over(desk: Desk, draft: Draft, message: EmailMessage, run_id: str) -> tuple[Result, str]:
    smtp = desk.memory.sender.smtp
    try:
        if smtp is None:
            name = "-".join([*fold(draft.client)[:30].split(), run_id, str(draft.number)])
            return "prepared", mail.write_to_outbox(message, desk.outbox, name).name
        refused = mail.send(message, smtp)
    except mail.NotSent as error:
        return "not sent", str(error)
    return "sent", f"to {draft.to}" + (f", but the server refused {', '.join(refused)}" if refused else "")
