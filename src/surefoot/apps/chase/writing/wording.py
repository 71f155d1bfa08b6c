"""What a strong model is asked to write, and the parts of what it wrote."""

import re
from dataclasses import dataclass

from surefoot.apps.chase.accounts import Account
from surefoot.apps.chase.text import printable
from surefoot.apps.chase.writing.locales import date_for, sums_for

GOAL = "Chase what is overdue, politely."
INSTRUCTIONS = (
    "You help a small business collect unpaid invoices, with short, friendly, professional reminders. "
    "Copy figures exactly, and invent nothing."
)
_GREETING = re.compile(
    r"(?i)(?:dear|hi|hello|good (?:morning|afternoon|day))\b(?P<name>[^\n]{0,120}?)(?:[,:!]? *\n|[,:!] )\s*"
)
SIGN_OFF = re.compile(
    r"(?i)(?:^|(?<=[.!?]) +|\n+)(?:(?:(?:with )?(?:best|kind|warm|warmest) )?regards|best wishes|all the best"
    r"|(?:yours )?sincerely(?: yours)?|yours (?:truly|faithfully)|best|cheers|warmly"
    r"|(?:many )?thanks(?= *,? *\n)|thank you(?=, *\n))(?: *,| *\n|\.?$)"
    r"[^\n]{0,60}(?:\n+[^\n]{0,60}){0,5}\Z"
)
_TONES = {
    "gentle": ("very gentle and understanding", "Ask them to take a look when they can."),
    "friendly": ("warm and friendly", "Kindly ask for payment."),
    "direct": ("polite and direct", "Ask them to pay soon, or to tell you when they will."),
    "firm": ("firm but courteous", "Ask for prompt payment."),
    "urgent": ("very firm but courteous", "Ask for payment now, or a reply today."),
}


def brief(account: Account, stage: str, change: str | None = None) -> str:
    """All that a model needs to write one client's reminder, with any change that the owner wants."""
    (manner, request), locale, first = _TONES[stage], account.recipient.locale, account.invoices[0]
    owed = sums_for((invoice.balance for invoice in account.invoices), locale)
    facts = f"invoice number {first.id} for {owed} was due on {date_for(first.due, locale)}"
    if len(account.invoices) > 1:
        facts = f"the invoices listed below, which total {owed}, are overdue"
    was_reminded = any(entry.state == "sent" for entry in account.reminders)
    again = " Mention that you have written before." if was_reminded else ""
    wanted = f" {change.rstrip('.')}." if change else ""
    return (
        f"Write a {manner} payment reminder to {account.client}, in three sentences. "
        f"Say that {facts}.{again} {request}{wanted} Name no terms or consequences, and do not sign it."
    )


@dataclass(frozen=True)
class Letter:
    """What a model wrote, in parts. Code writes the sign-off, so the model's own is dropped."""

    greeting: str
    greeted: str
    text: str
    sign_off: str

    @classmethod
    def parse(cls, body: str, client: str) -> "Letter":
        text = "\n".join(line.rstrip() for line in printable(body).strip().splitlines())
        text = re.sub(r'(?s)\A"(.*)"\Z', r"\1", text)
        text = re.sub(r"(?i)\Asubject:.*\n+", "", text)
        text = re.sub(r"\bis due on\b", "was due on", text)  # Only what is overdue gets a reminder.
        named = re.match(rf"(?i)(?:dear|hi|hello) (?P<name>{re.escape(client)})[,:!]\s*", text)
        greeting = named or _GREETING.match(text)
        rest = text[greeting.end() :] if greeting else text
        closing = SIGN_OFF.search(rest)
        core = (rest[: closing.start()] if closing else rest).strip()
        return cls(
            greeting[0].strip() if greeting else f"Dear {client},",
            greeting["name"].strip() if greeting else client,
            core[:1].upper() + core[1:],
            closing[0] if closing else "",
        )
