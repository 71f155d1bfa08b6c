"""The words around a reminder: what the model is asked for, the template, and what code adds."""

import re
from dataclasses import dataclass

from surefoot.apps.chase.accounts import Account
from surefoot.apps.chase.memory import Sender
from surefoot.apps.chase.text import listed, long_date, printable

GOAL = "Chase what is overdue, politely."
INSTRUCTIONS = (
    "You help a small business collect unpaid invoices, with short, friendly, professional reminders. "
    "Copy figures exactly, and invent nothing."
)
_SIGNER = "Accounts Team"
_GREETING = re.compile(
    r"(?i)(?:dear|hi|hello|good (?:morning|afternoon|day))\b(?P<name>[^\n]{0,120}?)(?:[,:!]? *\n|[,:!] )\s*"
)
_SIGN_OFF = re.compile(
    r"(?i)(?:^|(?<=[.!?]) +|\n+)(?:(?:(?:with )?(?:best|kind|warm|warmest) )?regards|best wishes|all the best"
    r"|(?:yours )?sincerely(?: yours)?|yours (?:truly|faithfully)|best|cheers|warmly"
    r"|(?:many )?thanks(?= *,? *\n)|thank you(?=, *\n))(?: *,| *\n|\.?$)"
    r"[^\n]{0,60}(?:\n+[^\n]{0,60}){0,5}\Z"
)


@dataclass(frozen=True)
class _Tone:
    subject: str
    manner: str
    ask: str
    opening: str
    request: str


_TONES = (
    _Tone(
        "Friendly reminder",
        "warm and friendly",
        "Kindly ask for payment.",
        "I hope all is well. This is a friendly reminder that",
        "Could you arrange payment when you have a moment?",
    ),
    _Tone(
        "Payment reminder",
        "polite and direct",
        "Ask them to pay soon, or to tell you when they will.",
        "This is a reminder that",
        "Please arrange payment soon, or let me know when I can expect it.",
    ),
    _Tone(
        "Payment needed",
        "firm but courteous",
        "Ask for prompt payment.",
        "My records show that",
        "Please pay promptly, and confirm when you have.",
    ),
    _Tone(
        "Urgent",
        "very firm but courteous",
        "Ask for payment now, or a reply today.",
        "I must ask for your urgent attention:",
        "Please pay now, or reply today if something is wrong.",
    ),
)


def _tone(account: Account) -> _Tone:
    lateness = (account.days_overdue >= 21) + (account.days_overdue >= 60)
    return _TONES[min(lateness + len(account.reminders), len(_TONES) - 1)]


def _was_reminded(account: Account) -> bool:
    return any(entry.state == "sent" for entry in account.reminders)


def _facts(account: Account) -> str:
    if len(account.invoices) > 1:
        return f"the invoices listed below, which total {account.owed}, are overdue"
    invoice = account.invoices[0]
    return f"invoice number {invoice.id} for {invoice.balance} was due on {long_date(invoice.due)}"


def brief(account: Account, change: str | None = None) -> str:
    """All that a model needs to write one client's reminder, with any change that the owner wants.

    A small model always signs a letter, and with no name to use it writes "[Your Name]".
    """
    tone = _tone(account)
    again = " Mention that you have written before." if _was_reminded(account) else ""
    wanted = f" {change.rstrip('.')}." if change else ""
    return (
        f"Write a {tone.manner} payment reminder to {account.client}, in three sentences. "
        f'Say that {_facts(account)}.{again} {tone.ask}{wanted} Sign it "{_SIGNER}".'
    )


def template(account: Account) -> str:
    tone = _tone(account)
    again = " I have written about this before." if _was_reminded(account) else ""
    return (
        f"{tone.opening} {_facts(account)}.{again}\n\n{tone.request} "
        "If you have already paid, thank you, and please ignore this message."
    )


def subject_for(account: Account) -> str:
    numbers = [invoice.id for invoice in account.invoices]
    several = f"invoices {listed(numbers)}" if len(numbers) <= 3 else f"{len(numbers)} invoices"
    what = f"{several} are" if len(numbers) > 1 else f"invoice {numbers[0]} is"
    return f"{_tone(account).subject}: {what} overdue"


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
        closing = _SIGN_OFF.search(rest)
        core = (rest[: closing.start()] if closing else rest).removesuffix(f"\n{_SIGNER}").strip()
        return cls(
            greeting[0].strip() if greeting else f"Dear {client},",
            greeting["name"].strip() if greeting else client,
            core[:1].upper() + core[1:],
            closing[0] if closing else "",
        )

    def complete(self, account: Account, sender: Sender) -> str:
        """The whole message, with the table of invoices, the payment details and the signature."""
        rows = [f"Invoice {i.id}: {i.balance}, due {long_date(i.due)}" for i in account.invoices]
        table = "\n".join([*rows, f"Total: {account.owed}"]) if len(rows) > 1 else ""
        return "\n\n".join(filter(None, (self.greeting, self.text, table, ending(sender))))


def ending(sender: Sender) -> str:
    """What code appends to every reminder."""
    signature = sender.signature or sender.name
    if not _SIGN_OFF.match(signature):
        signature = f"Kind regards,\n{signature}" if signature else "Kind regards"
    return f"{sender.payment}\n\n{signature}".strip()
