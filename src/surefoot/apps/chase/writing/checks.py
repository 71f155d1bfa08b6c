"""What a reminder must pass before the owner sees it. Each complaint tells the model what to do."""

import re

from surefoot.apps.chase.accounts import Account
from surefoot.apps.chase.text import fold, long_date, name_words, quoted
from surefoot.apps.chase.writing.fact_check import examine
from surefoot.apps.chase.writing.wording import Letter

WORD_LIMIT = 120
MAX_CHARACTERS = 20_000
_FEWEST_WORDS = 8
_ROOM_FOR_ENDING = 40  # The most of the limit that a long signature can take from the model.
_ANYONE = {
    "",
    "there",
    "all",
    "team",
    "sir",
    "madam",
    "sir madam",
    "sir or madam",
    "accounts",
    "accounts team",
}
_PLACEHOLDER = re.compile(
    r"\[[^\]\n]{0,60}\]?|\{+[^}\n]{0,60}\}*|<[^>\n]{1,60}>|\$[A-Za-z_]{3,}|%\(?\w+\)?s\b|_{3,}"
    r"|\b[Xx]{3,}\b|\b(?:TBD|TODO)\b"
    r"|\b[A-Z]+_[A-Z_]+\b|\bYour (?:Name|Company)\b|\bYOUR [A-Z]+"
    r"|(?i:\((?:insert|your name|name|date|amount)\b[^)\n]*\)|\binsert \w+)"
)
_INVENTED = re.compile(
    r"(?i)https?://\S+|www\.\S+|\S+@\S+|\b[\w-]+\.(?:com|net|org|io)\b|\battach(?:ed|ment)\b|\benclosed\b"
    r"|\blate (?:payment )?(?:fee|charge)s?|\b(?:additional|extra|further) (?:fee|charge)s?|\bpenalt(?:y|ies)"
    r"|\binterest\b(?! in\b| of\b)|\blegal\b|\blawyers?\b|\bcourt\b"
    r"|\bcollections? agenc\w+|\bdebt collect\w+|\bdiscount\w*"
    r"|\bsuspen(?:d|sion)\w*|\bcredit (?:score|rating)|\b(?:re)?payment (?:plan|arrangement|schedule)s?"
    r"|\binstall?ments?\b|\bextension\b|\b(?:further|other) (?:action|steps|measures)\b|\bconsequences?\b"
    r"|\bescalat\w+|\bno (?:choice|option|alternative) but\b|\bfail(?:ure|ing)? to (?:pay|do)\b|\bterminat\w+"
)
_ECHO = re.compile(r"(?i)\b(?:ask|remind|thank|tell) (?:them|the client)\b")
_RUDE = re.compile(r"(?i)\b(?:idiot\w*|stupid|deadbeat|thief|thieves|liar|damn\w*|or else|pay up)\b")


def problems(subject: str, letter: Letter, account: Account, ending: str) -> list[str]:
    """What is wrong with a draft. `ending` is what code will append."""
    words = _word_count(letter, account)
    limit = WORD_LIMIT - min(len(ending.split()), _ROOM_FOR_ENDING)
    found = []
    if words >= limit:
        found.append(f"It has {words} words. Keep it under {limit}.")
    elif words < _FEWEST_WORDS:
        found.append("It is too short. Write whole sentences.")
    if not _greets_client(letter.greeted, account.client):
        found.append(f"It greets {quoted(letter.greeted)}. Greet {account.client}.")
    own = _without_names(f"{subject}\n{letter.text}", account)
    framing = _without_names(f"{letter.greeting}\n{letter.sign_off}", account)
    found += [
        f"{quoted(m[0])} is a placeholder. Leave it out." for m in _PLACEHOLDER.finditer(f"{own}\n{framing}")
    ]
    found += [f"The records say nothing of {quoted(m[0])}. Leave it out." for m in _INVENTED.finditer(own)]
    found += [f"{quoted(m[0])} is not professional. Leave it out." for m in _RUDE.finditer(own)]
    found += [f'{quoted(m[0])} is not addressed to the client. Write "you".' for m in _ECHO.finditer(own)]
    return list(dict.fromkeys(_wrong_facts(subject, letter.text, account) + found))


def _wrong_facts(subject: str, text: str, account: Account) -> list[str]:
    """The facts that are missing or wrong. For several invoices, the table that code adds has them all."""
    stated = examine(text, account)
    found = stated.wrong + examine(subject, account).wrong
    if len(account.invoices) == 1:
        invoice = account.invoices[0]
        needed = (
            (stated.numbers, f"invoice number, {invoice.id}"),
            (stated.balances, f"balance, {invoice.balance}"),
            (stated.dates, f"due date, {long_date(invoice.due)}"),
        )
        found += [f"State the {fact}." for present, fact in needed if not present]
    return found


def _word_count(letter: Letter, account: Account) -> int:
    def is_table_row(line: str) -> bool:
        names_one = len(account.invoices) > 1 and any(invoice.id in line for invoice in account.invoices)
        return names_one and len(re.findall(r"\w\S*", line)) <= 15

    prose = [line for line in letter.text.splitlines() if not is_table_row(line)]
    return len(" ".join([letter.greeting, *prose]).split())


def _greets_client(greeted: str, client: str) -> bool:
    titles = {"mr", "mrs", "ms", "miss", "dr", "team", "accounts", "at", "the", "and", "all", "everyone"}
    return fold(greeted) in _ANYONE or name_words(greeted) - titles <= name_words(client)


def _without_names(text: str, account: Account) -> str:
    """A client may well be called "Quillon Legal" or "Shop [North]"."""
    numbers = [invoice.id for invoice in account.invoices if invoice.id in text and not invoice.id.isdigit()]
    for name in (account.client, *numbers):
        text = re.sub(rf"(?<![\w\[{{<]){re.escape(name)}(?!\w)", " ", text, flags=re.IGNORECASE)
    return text
