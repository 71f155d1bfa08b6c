"""A client's account, and the rule for which invoices get a mail."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from surefoot.apps.chase.ledger import Entry
from surefoot.apps.chase.money import Money, describe, totals
from surefoot.apps.chase.payments import Receipts, receipts
from surefoot.apps.chase.recipients import Recipient
from surefoot.apps.chase.records import Invoice
from surefoot.apps.chase.text import count, long_date, name_key
from surefoot.apps.chase.writing.stages import COURTESY, stage_for

if TYPE_CHECKING:
    from surefoot.apps.chase.desk import Desk

# An invoice that is due on receipt is overdue the next morning, but nobody could have paid it yet.
_GRACE_DAYS = 3
NO_CURRENCY = "the file names no currency; pass --currency CODE"
_CHASED = {
    "sent": "chased on {}",
    "prepared": "prepared on {}, not sent; --again offers it again",
    "reserved": "a reminder may have gone out on {}",
}


@dataclass(frozen=True)
class Account:
    """A client's invoices: those to put in one mail, and those left out, by reason.

    Attributes:
        reminders: Those of the invoice that has had the most, oldest first.
        thread: Every earlier mail to this client about these invoices, oldest first.
        pdf_faults: The reasons in `left_out` that are a missing attachment.
    """

    client: str
    recipient: Recipient
    invoices: list[Invoice]
    as_of: date
    left_out: dict[str, list[str]] = field(default_factory=dict)
    credit: list[Money] = field(default_factory=list)
    reminders: list[Entry] = field(default_factory=list)
    thread: list[Entry] = field(default_factory=list)
    receipts: Receipts = field(default_factory=Receipts)
    promised: date | None = None
    pdfs: list[Path] = field(default_factory=list)
    pdf_faults: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        return name_key(self.client)

    @property
    def to(self) -> str:
        return self.recipient.to

    @property
    def needs_address(self) -> bool:
        return self.recipient.problem in self.left_out

    @property
    def days_overdue(self) -> int:
        return max(invoice.days_overdue(self.as_of) for invoice in self.invoices)

    @property
    def stage(self) -> str:
        if not self.days_overdue:
            return COURTESY
        has_just_paid = bool(self.receipts.amounts and self.reminders)
        return stage_for(self.days_overdue, len(self.reminders), has_just_paid)

    @property
    def owed(self) -> str:
        return describe(invoice.balance for invoice in self.invoices)

    @property
    def why_not(self) -> str:
        return "; ".join(self.left_out) or "nothing is overdue"


def account_of(desk: "Desk", key: str) -> Account:
    """What a client would be sent now: a reminder, or else a courtesy note."""
    unpaid = sorted(
        (i for i in desk.book.clients.get(key, []) if isinstance(i, Invoice)), key=lambda i: i.due
    )
    overdue = [invoice for invoice in unpaid if invoice.due < desk.as_of]
    account = _sort(desk, key, overdue)
    soon = [invoice for invoice in unpaid if is_due_soon(desk, invoice) and not _mails(desk, invoice)]
    was_written_to = soon and any(_too_soon(desk, invoice) for invoice in unpaid)
    if soon and not (account.invoices or was_written_to):
        courtesy = _sort(desk, key, soon)
        if courtesy.invoices or not overdue:
            account = replace(courtesy, left_out=courtesy.left_out | account.left_out)
    return _with_history(desk, account) if account.invoices else account


def is_due_soon(desk: "Desk", invoice: Invoice) -> bool:
    days = desk.preferences.courtesy
    return bool(days) and 0 <= (invoice.due - desk.as_of).days <= days


def _sort(desk: "Desk", key: str, candidates: list[Invoice]) -> Account:
    known = candidates or desk.book.clients.get(key, [])
    credit = totals(desk.book.credits.get(key, []))
    recipient, covered = desk.recipient(key, candidates), _covered(candidates, credit)
    account = Account(known[0].client if known else key, recipient, [], desk.as_of, credit=credit)
    for invoice in candidates:
        reason = (
            _excuse(desk, invoice)
            or covered.get(invoice.balance.currency)
            or recipient.problem
            or (None if invoice.balance.code else NO_CURRENCY)
        )
        if not reason and desk.pdfs:
            if isinstance(pdf := desk.pdfs.find(invoice), Path):
                account.pdfs.append(pdf)
            else:
                account.pdf_faults.append(reason := pdf)
        if reason:
            account.left_out.setdefault(reason, []).append(invoice.id)
        else:
            account.invoices.append(invoice)
    return account


def _with_history(desk: "Desk", account: Account) -> Account:
    mails = [_mails(desk, invoice) for invoice in account.invoices]
    reminders = max(([entry for entry in own if entry.stage != COURTESY] for own in mails), key=len)
    theirs = {e.key: e for own in mails for e in own if e.went_to(account.client, account.to)}
    thread = sorted(theirs.values(), key=lambda entry: (entry.on, entry.at))
    return replace(
        account,
        reminders=reminders,
        thread=thread,
        receipts=receipts(account.invoices, thread, desk.book),
        promised=desk.holds.broken_promise(account.invoices, thread),
    )


def _mails(desk: "Desk", invoice: Invoice) -> list[Entry]:
    history = desk.ledger.history(invoice)
    return [entry for entry in history if entry.state != "prepared" or entry.at >= desk.job.again_before]


def _too_soon(desk: "Desk", invoice: Invoice) -> Entry | None:
    recent = (e for e in reversed(_mails(desk, invoice)) if e.days_from(desk.as_of) < desk.job.gap_days)
    return next(recent, None)


def _excuse(desk: "Desk", invoice: Invoice) -> str | None:
    if reason := desk.holds.reason(invoice) or desk.superseded(invoice):
        return reason
    if entry := _too_soon(desk, invoice):
        is_note = entry.stage == COURTESY and entry.state == "sent"
        return ("sent a courtesy note on {}" if is_note else _CHASED[entry.state]).format(long_date(entry.on))
    if invoice.issued and (age := (desk.as_of - invoice.issued).days) < _GRACE_DAYS:
        return f"issued only {count(age, 'day')} ago"
    return None


def _covered(invoices: Sequence[Invoice], credit: Sequence[Money]) -> dict[str, str]:
    """The currencies in which a client's credit is as large as the debt, each with the reason to give."""
    return {
        debt.currency: f"credit of {money} covers the debt"
        for debt in totals(invoice.balance for invoice in invoices)
        for money in credit
        if money.amount >= debt.amount and (money.currency == debt.currency or not (money.code and debt.code))
    }
