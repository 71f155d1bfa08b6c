"""What the owner sees of a draft before saying yes, and the owner's own edits."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from surefoot import Run
from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.money import describe
from surefoot.apps.chase.progress import Draft, next_number, with_draft
from surefoot.apps.chase.text import count, is_link, listed, long_date, one_line, printable
from surefoot.apps.chase.writing.locales import date_for

RULE = "─" * 24


def preview(desk: Desk, draft: Draft) -> str:
    """The message, then what bears on the decision."""
    attached = ", ".join(Path(name).name for name in draft.attachments)
    headers = {"To": draft.to, "Cc": draft.cc, "Bcc": draft.bcc, "Reply-To": draft.reply_to}
    lines = [
        f"{name}: {value}"
        for name, value in {**headers, "Subject": draft.subject, "Attached": attached}.items()
        if value
    ]
    return "\n".join([*lines, "", draft.body, RULE, *_notes(desk, draft), _route(desk)])


def _notes(desk: Desk, draft: Draft) -> list[str]:
    account, sender = desk.account(draft.key), desk.memory.sender
    notes = []
    if account.invoices and account.days_overdue:
        earlier = account.reminders
        history = (
            f"{count(len(earlier), 'reminder')} so far, the last on {long_date(earlier[-1].on)}"
            if earlier
            else "no reminder so far"
        )
        notes.append(f"{count(account.days_overdue, 'day')} overdue; {history}.")
    if draft.author == "model":
        notes.append("A model wrote this. Its figures are checked; read the rest.")
    elif draft.author == "template" and draft.tries:
        notes.append("This is a template, as the model's wording did not keep to your records.")
    elif draft.author == "template" and draft.remark:
        notes.append(draft.remark)
    if account.promised and date_for(account.promised, account.recipient.locale) not in draft.body:
        notes.append(f"They promised to pay by {long_date(account.promised)}.")
    if account.credit:
        notes.append(f"{draft.client} has unapplied credit of {describe(account.credit)}.")
    notes += [f"Your note on {invoice.id}: {invoice.note}" for invoice in account.invoices if invoice.note]
    notes += [f"Left out, {listed(numbers, 20)}: {reason}." for reason, numbers in account.left_out.items()]
    notes += [f"Not read: {row}" for row in desk.book.unread.get(draft.key, ())]
    notes += account.recipient.remarks
    notes += [
        f"The pay link of {i.id} is no web address."
        for i in account.invoices
        if i.pay_link and not is_link(i.pay_link)
    ]
    if desk.book.is_encoding_assumed and not draft.client.isascii():
        notes.append("If the name is garbled, name the file's encoding with --encoding.")
    if not (sender.signature or sender.name or draft.author == "owner"):
        notes.append("There is no signature yet. surefoot chase --setup stores one.")
    return notes


def _route(desk: Desk) -> str:
    sender = desk.memory.sender
    if desk.job.dry_run:
        return "Dry run: this will not be sent or recorded."
    if sender.smtp:
        return f"A yes sends it from {sender.address}, through {sender.smtp.host}."
    return "A yes writes it to the outbox. Nothing leaves this machine."


def edited(run: Run, draft: Draft, subject: str, body: str) -> tuple[Draft, dict[str, Any]]:
    """The owner's version as a new draft, and the state that records it. It is not checked: it is theirs."""
    new = replace(
        draft,
        number=next_number(run.state),
        subject=one_line(subject) or draft.subject,
        body=printable(body).strip(),
        author="owner",
        tries=0,
        remark="",
        counts_days=False,
        unattended="",
    )
    return new, with_draft(run.state, new, len(run.messages))
