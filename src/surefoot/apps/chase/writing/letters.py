"""From an account to the words of its mail. Every fact in them comes from here."""

import re
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import quote

from surefoot.apps.chase.accounts import Account
from surefoot.apps.chase.ledger import Entry
from surefoot.apps.chase.memory import Preferences, Sender
from surefoot.apps.chase.money import Money
from surefoot.apps.chase.payments import Receipts
from surefoot.apps.chase.recipients import Recipient
from surefoot.apps.chase.records import Invoice
from surefoot.apps.chase.text import fold, id_key, is_link
from surefoot.apps.chase.writing.locales import date_for, list_for, money_for, sums_for, texts
from surefoot.apps.chase.writing.stages import COURTESY, LANGUAGES
from surefoot.apps.chase.writing.templates import Template, default, phrase, read_templates, tidy
from surefoot.apps.chase.writing.wording import SIGN_OFF, Letter


class Writer:
    """Reads the owner's templates and tries each, or raises `InputError`."""

    def __init__(self, sender: Sender, preferences: Preferences) -> None:
        self._sender, self._preferences = sender, preferences
        folder = preferences.templates
        self._own = read_templates(Path(folder), preferences.language[:2]) if folder else {}
        for name, template in self._own.items():
            template.check([self.variables(account) for account in samples(name)])

    def template(self, stage: str, locale: str) -> Template:
        return self.named(f"{stage}.{locale[:2]}")

    def named(self, name: str) -> Template:
        return self._own.get(name) or default(name)

    def from_template(self, account: Account, stage: str) -> tuple[str, str]:
        """The subject and the body."""
        template, variables = self.template(stage, account.recipient.locale), self.variables(account)
        subject, body = template.render(variables)
        # Gmail and Outlook put a mail under the earlier one only if the subject is the same.
        if variables["earlier_subject"] and not template.has_own_subject:
            subject = f"Re: {variables['earlier_subject']}"
        return subject, body

    def around(self, letter: Letter, account: Account) -> str:
        """A model's words, with all that code has to add."""
        said = self.variables(account)
        parts = (
            account.recipient.greeting or letter.greeting,
            said["thanks"],
            letter.text,
            said["table"] if said["count"] > 1 else "",
            said["promise"],
            f"{said['attached']}\n{said['links']}",
            self.ending(account),
        )
        return tidy("\n\n".join(parts))

    def ending(self, account: Account) -> str:
        return f"{self._sender.payment}\n\n{self._signature(account.recipient.locale[:2])}".strip()

    def variables(self, account: Account) -> dict[str, Any]:
        """What a template can use: text and numbers, and nothing through which it could reach further."""
        locale, receipts = account.recipient.locale, account.receipts
        came_in = sums_for(receipts.amounts, locale)
        sent = [entry for entry in account.thread if entry.state == "sent" and entry.stage != COURTESY]
        is_same = sent and set(map(id_key, sent[-1].invoices)) == {id_key(i.id) for i in account.invoices}
        invoices = [self._invoice(invoice, account) for invoice in account.invoices]
        variables = {
            "client": account.client,
            "invoices": invoices,
            "count": len(invoices),
            "numbers": list_for([invoice.id for invoice in account.invoices], locale),
            "total": sums_for((invoice.balance for invoice in account.invoices), locale),
            "due": invoices[0]["due"],
            "days_overdue": account.days_overdue,
            "upcoming": account.stage == COURTESY,
            "received": came_in if receipts.are_payments else "",
            "reduced": "" if receipts.are_payments else came_in,
            "promised_on": date_for(account.promised, locale) if account.promised else "",
            "reminded_on": date_for(account.thread[-1].on, locale)
            if sent and sent[-1] is account.thread[-1]
            else "",
            "earlier_subject": sent[-1].subject.removeprefix("Re: ") if is_same else "",
            "has_pdfs": bool(account.pdfs),
            "sender": self._sender.name,
            "payment": self._sender.payment,
            "signature": self._signature(locale[:2]),
        }
        for name, source in texts(locale[:2])["phrases"].items():
            variables[name] = phrase(source, variables)
        return variables | {"greeting": account.recipient.greeting or variables["greeting"]}

    def _invoice(self, invoice: Invoice, account: Account) -> dict[str, Any]:
        locale, balance = account.recipient.locale, invoice.balance
        values = {"number": invoice.id, "amount": str(balance.amount), "currency": balance.currency}
        link = re.sub(
            r"\{(\w+)\}", lambda name: quote(values.get(name[1], ""), safe=""), self._preferences.pay_link
        )
        return {
            "number": invoice.id,
            "balance": money_for(balance, locale),
            "due": date_for(invoice.due, locale),
            "issued": date_for(invoice.issued, locale) if invoice.issued else "",
            "days_overdue": invoice.days_overdue(account.as_of),
            "job": invoice.job,
            "pay_link": invoice.pay_link if is_link(invoice.pay_link) else link,
        }

    def _signature(self, language: str) -> str:
        """A sign-off that the owner wrote is for the owner's usual language."""
        signature = self._sender.signature or self._sender.name
        first, _, rest = signature.partition("\n")
        closings = {fold(texts(one)["closing"]) for one in LANGUAGES}
        if SIGN_OFF.match(signature) or (rest and (first.endswith(",") or fold(first) in closings)):
            if language == self._preferences.language[:2] or not rest:
                return signature
            signature = rest
        closing: str = texts(language)["closing"]
        return f"{closing}\n{signature}" if signature else closing.rstrip(",")


def samples(name: str) -> list[Account]:
    """A plain account and one with everything, on which a template is tried and shown."""
    stage, language = name.split(".")
    today = date.today()
    due = today + timedelta(3 if stage == COURTESY else -10)
    money = Money(Decimal("850.00"), "EUR")
    one = Invoice("1042", "Sample Client", "", money, due, due - timedelta(30), "", 2)
    plain = Account(one.client, Recipient("client@example.com", locale=language), [one], today)
    earlier = Entry("", "sent", due, 0.0, one.client, plain.to, {"1042": "", "1043": ""}, subject="Reminder")
    two = [one, replace(one, id="1043", pay_link="https://pay.example/1043")]
    return [
        plain,
        replace(
            plain, invoices=two, thread=[earlier], receipts=Receipts([money]), promised=due, pdfs=[Path()]
        ),
    ]
