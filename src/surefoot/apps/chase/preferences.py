"""Checks and stores what the owner sets with flags."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from surefoot import InputError
from surefoot.apps.chase.memory import Allowance, Client, Memory, remembering
from surefoot.apps.chase.money import Money, can_mean, codes
from surefoot.apps.chase.reading.amounts import Amounts
from surefoot.apps.chase.reading.cells import Ambiguous, Unreadable
from surefoot.apps.chase.records import Book
from surefoot.apps.chase.text import addresses, is_link, listed, name_key, one_line, quoted
from surefoot.apps.chase.writing.locales import locale_of
from surefoot.apps.chase.writing.stages import LANGUAGES

if TYPE_CHECKING:
    from surefoot.apps.chase.writing.templates import Template


def checked(given: Mapping[str, Any], memory: Memory) -> dict[str, Any]:
    """The values as they are stored. An empty one clears its setting."""
    return {name: _checked(name, value, memory) if value else value for name, value in given.items()}


def _checked(name: str, value: Any, memory: Memory) -> Any:
    flag = f"--{name.replace('_', '-')}"
    if name in ("cc", "bcc", "reply_to"):
        if not (found := addresses(memory.sender.address if value == "me" else value)):
            cause = (
                "needs your address, which chase --setup stores"
                if value == "me"
                else "is not an e-mail address"
            )
            raise InputError(f"{flag} {quoted(value)} {cause}.")
        return ", ".join(found)
    if name == "language":
        if not (locale := locale_of(value)):
            raise InputError(
                f"There are no templates in {quoted(value)}. Give {flag} one of {listed(LANGUAGES)}, "
                "or one with a region, such as en-US."
            )
        return locale
    if name == "pay_link":
        if not is_link(value) or set(re.sub(r"\{(number|amount|currency)\}", "", value)) & set("{}"):
            raise InputError(
                f"{flag} {quoted(value)} must be a web address, in which {{number}}, {{amount}} and "
                "{currency} may stand, such as https://pay.example/{number}."
            )
    elif name in ("pdfs", "templates") and not Path(value).is_dir():
        way = "--new-templates makes one" if name == "templates" else "Check the path"
        raise InputError(f"{flag} {value} is not a folder. {way}.")
    return one_line(value) if name == "greeting" else value


def store(home: Path, values: Mapping[str, Any]) -> None:
    with remembering(home) as memory:
        changed = replace(memory.preferences, **values)
        memory.preferences = replace(changed, language=changed.language or "en")


def store_for_client(home: Path, client: str, values: Mapping[str, Any]) -> None:
    with remembering(home) as memory:
        memory.clients[name_key(client)] = replace(
            memory.clients.get(name_key(client), Client(client)), **values
        )


def caps(written: Sequence[str], book: Book | None) -> dict[str, str]:
    """The amount for each currency. A bare one is in the file's, if it has only one."""
    used = {invoice.balance.currency for invoice in book.unpaid} if book else set()
    found = {}
    for text in written:
        try:
            amount, currency = Amounts([text], None, ",").read(text, "")
        except (Unreadable, Ambiguous):
            raise InputError(
                f'--max-amount {quoted(text)} is not a plain amount. Write it like "EUR 1500".'
            ) from None
        if len(used) == 1 and (not currency or can_mean(currency, min(used))):
            currency = min(used)
        if currency not in codes() or amount <= 0:
            raise InputError(
                f'--max-amount {quoted(text)} needs a currency and an amount above zero, as in "EUR 1500".'
            )
        found[currency] = str(Money.rounded(amount, currency).amount)
    return found


def allow(home: Path, templates: Sequence["Template"], amounts: dict[str, str], count: int) -> None:
    with remembering(home) as memory:
        memory.allowances |= {
            template.name: Allowance(template.digest, amounts, count) for template in templates
        }


def revoke(home: Path, name: str) -> None:
    """End the approvals of a stage, of a stage in one language, or all."""
    with remembering(home) as memory:
        ended = [held for held in memory.allowances if name in (held, held.partition(".")[0], "all")]
        if not ended and name != "all":
            raise InputError(
                f"{quoted(name)} is not approved in advance. "
                f"These are: {listed(list(memory.allowances), 30) or 'none'}."
            )
        for held in ended:
            del memory.allowances[held]
