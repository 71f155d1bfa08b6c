"""Where a client's mail goes, and in which language."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from surefoot.apps.chase.memory import Client, Memory, Preferences
from surefoot.apps.chase.reading.contacts import Contact
from surefoot.apps.chase.records import Book, Invoice
from surefoot.apps.chase.text import addresses, distinct_addresses, fold, listed, quoted
from surefoot.apps.chase.writing.locales import locale_of


@dataclass(frozen=True)
class Recipient:
    """With no `to`, `problem` says why. `remarks` name what the files ask for in vain."""

    to: str
    problem: str | None = None
    cc: str = ""
    locale: str = "en"
    greeting: str = ""
    remarks: tuple[str, ...] = ()


@dataclass
class Directory:
    """Everything that is known of the clients, from the invoices, a contact list and the owner."""

    book: Book
    contacts: Mapping[str, Contact]
    memory: Memory
    preferences: Preferences

    def recipient(self, key: str, invoices: Sequence[Invoice]) -> Recipient:
        told, contact = self.memory.clients.get(key, Client()), self.contacts.get(key, Contact())
        to, problem = self._address(key, invoices, told.address, contact.addresses)
        languages = (told.language, contact.language, *(invoice.language for invoice in invoices))
        language = next(filter(None, languages), self.preferences.language)
        copies = [told.cc, contact.cc, *(invoice.cc for invoice in invoices), self.preferences.cc]
        cc = dict.fromkeys(one for cell in copies for one in addresses(cell) if one not in addresses(to))
        remarks = [
            f"{quoted(cell)} is no address, so it gets no copy."
            for cell in copies
            if cell and not addresses(cell)
        ]
        if not (locale := language if language == "en" else locale_of(language)):
            remarks.append(f"There are no templates in {quoted(language)}.")
        locale = locale or locale_of(self.preferences.language) or "en"
        return Recipient(to, problem, ", ".join(cc), locale, told.greeting, tuple(dict.fromkeys(remarks)))

    def _address(
        self, key: str, invoices: Sequence[Invoice], told: str, in_contacts: list[str]
    ) -> tuple[str, str | None]:
        on_invoices = distinct_addresses(invoice.email for invoice in invoices)
        # Earlier releases stored one key for "A+ Tutors" and "A* Tutors".
        if (
            not told
            and (stored := self.memory.contacts.get(fold(key) or key))
            and self._alike[fold(key)] == 1
        ):
            told = stored
        elsewhere = [] if on_invoices or in_contacts else self.book.addresses.get(key, [])
        for found in (on_invoices, in_contacts, [told] if told else [], elsewhere):
            if len(found) == 1:
                return found[0], None
        if several := on_invoices or in_contacts or elsewhere:
            return "", f"more than one address ({listed(several)}); name one in --contacts FILE"
        if written := next((invoice.email for invoice in invoices if invoice.email), None):
            return "", f"{quoted(written)} is not an e-mail address; pass --contacts FILE"
        if (near := self._contact_names.get(fold(key), key)) != key:
            return (
                "",
                f"no e-mail address; if {quoted(near)} in the contact list is this client, spell them alike",
            )
        return "", "no e-mail address; pass --contacts FILE"

    @cached_property
    def _alike(self) -> Counter[str]:
        return Counter(map(fold, self.book.clients))

    @cached_property
    def _contact_names(self) -> dict[str, str]:
        return {fold(key): key for key in self.contacts if key not in self.book.clients}
