"""What the owner sees of a draft before saying yes, and the owner's own edits."""

from dataclasses import replace
from typing import Any

from surefoot import Run
from surefoot.apps.chase.accounts import Desk
from surefoot.apps.chase.checks import wrong_facts
from surefoot.apps.chase.money import describe
from surefoot.apps.chase.progress import Draft, next_number, with_draft
from surefoot.apps.chase.text import long_date, name_key, one_line, printable
from surefoot.apps.chase.wording import ending


def preview(desk: Desk, draft: Draft) -> str:
    """The message, then what bears on the decision."""
    notes = "\n".join(f"Note: {note}" for note in _notes(desk, draft))
    return f"To: {draft.to}\nSubject: {draft.subject}\n\n{draft.body}\n{'─' * 24}\n{notes}"


def _notes(desk: Desk, draft: Draft) -> list[str]:
    account, sender = desk.account(draft.key), desk.memory.sender
    notes = []
    if draft.author == "template":
        notes.append(f"This is a template, as the model's drafts failed the checks. {draft.remark}")
    elif draft.remark:
        notes.append(f"Check your edit. {draft.remark}")
    if account.credit:
        notes.append(f"{draft.client} has unapplied credit of {describe(account.credit)}.")
    if account.reminders:
        notes.append(f"The last reminder is from {long_date(account.reminders[-1].on)}.")
    notes += [f"Your note on {invoice.id}: {invoice.note}" for invoice in account.invoices if invoice.note]
    notes += [f"Left out, {', '.join(numbers)}: {reason}." for reason, numbers in account.left_out.items()]
    notes += [
        f"Not read: {row}" for row in desk.book.skipped if row.problem and name_key(row.client) == draft.key
    ]
    if not (sender.signature or sender.name or draft.author == "owner"):
        notes.append("There is no signature yet. surefoot chase --setup stores one.")
    if desk.job.dry_run:
        return [*notes, f"Dry run: draft {draft.number} will not be sent or recorded."]
    if sender.smtp:
        return [
            *notes,
            f"A yes sends draft {draft.number} from {sender.address}, through {sender.smtp.host}.",
        ]
    return [*notes, f"A yes writes draft {draft.number} to the outbox. Nothing leaves this machine."]


def edited(desk: Desk, run: Run, draft: Draft, subject: str, body: str) -> tuple[Draft, dict[str, Any]]:
    """The owner's version as a new draft, and the state that records it. The checks only warn."""
    subject, body = one_line(subject) or draft.subject, printable(body).strip()
    account = desk.account(draft.key)
    own_words = body.replace(ending(desk.memory.sender), "")
    remark = " ".join(wrong_facts(subject, own_words, account)) if account.invoices else ""
    new = replace(
        draft,
        number=next_number(run.state),
        subject=subject,
        body=body,
        author="owner",
        tries=0,
        remark=remark,
    )
    return new, with_draft(run.state, new, len(run.messages))
