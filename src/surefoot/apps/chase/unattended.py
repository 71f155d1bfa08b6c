"""Approvals in advance: which mail may go with nobody there."""

import re
from dataclasses import replace
from decimal import Decimal

from surefoot import InputError
from surefoot.apps.chase.accounts import Account
from surefoot.apps.chase.desk import Desk
from surefoot.apps.chase.exports import age_in_days
from surefoot.apps.chase.memory import remembering
from surefoot.apps.chase.money import Money, totals
from surefoot.apps.chase.text import count, listed
from surefoot.apps.chase.writing.templates import Template

# Many exports fill every note with a description of the work, so a note alone is no doubt.
_CAUTION = re.compile(
    r"(?i)\b(paid|settled|received|disput|hold|chas(e|ing)|remind|promis|cancel|waive|writ\w+ off|refund"
    r"|credit|instal?lment|bezahlt|gezahlt|storn|payé|réglé|litige|pagad|cobrad)"
)


def too_old(desk: Desk) -> str | None:
    age, most = age_in_days(desk.export), desk.preferences.max_age
    if age <= most:
        return None
    return f"{desk.path.name} was saved {age:.1f} days ago, and the limit is {count(most, 'day')}"


def refuse_old_export(desk: Desk) -> None:
    if cause := too_old(desk):
        raise InputError(f"Nothing was sent: {cause}. Export your invoices again, or raise --max-age.")


def end_changed(desk: Desk) -> list[str]:
    """End the approval of each template that has changed, for good. Returns their names."""
    standing = {name: one for name, one in desk.memory.allowances.items() if not one.has_ended}
    changed = [name for name, one in standing.items() if desk.writer.named(name).digest != one.digest]
    if changed and not desk.job.dry_run:
        with remembering(desk.home) as memory:
            memory.allowances |= {name: replace(standing[name], has_ended=True) for name in changed}
        desk.refresh()
    return changed


def objection(desk: Desk, account: Account, template: Template, planned: int = 0) -> str | None:
    """Why a mail must wait for the owner. `planned` others will go under the same approval before it."""
    if (allowance := desk.memory.allowances.get(template.name)) is None:
        return "not approved in advance"
    if allowance.has_ended or allowance.digest != template.digest:
        return "its template has changed since you approved it"
    for total in totals(invoice.balance for invoice in account.invoices):
        if total.currency not in allowance.amounts:
            return f"no amount in {total.currency} is approved"
        if total.amount > (cap := Decimal(allowance.amounts[total.currency])):
            return f"over the cap of {Money(cap, total.currency)}"
    if doubt := too_old(desk) or _doubt(desk, account):
        return doubt
    if desk.ledger.used(template.name, desk.as_of) + planned >= allowance.count:
        return f"over the cap of {allowance.count:,} a day"
    return None


def _doubt(desk: Desk, account: Account) -> str | None:
    """What the review would have put before the owner."""
    texts = [account.client, account.to, *(invoice.id for invoice in account.invoices)]
    noted = [invoice.id for invoice in account.invoices if _CAUTION.search(invoice.note)]
    doubts = {
        "no column says what has been paid": not desk.book.shows_payments,
        f"see your note on {listed(noted)}": noted,
        "the client has unapplied credit": account.credit,
        "a row of this client could not be read": account.key in desk.book.unread,
        "the file's encoding is not settled": desk.book.is_encoding_assumed and not "".join(texts).isascii(),
        "an earlier mail may or may not have gone": account.thread and account.thread[-1].state == "reserved",
        " ".join(account.recipient.remarks): account.recipient.remarks,
    }
    return next((reason for reason, holds in doubts.items() if holds), None)
