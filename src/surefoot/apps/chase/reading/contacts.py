"""Reads a contact list, for exports that have no addresses."""

from dataclasses import dataclass, field
from typing import Any

from surefoot import InputError
from surefoot.apps.chase.reading.cells import cell
from surefoot.apps.chase.reading.columns import Table, find_table
from surefoot.apps.chase.reading.sheets import sheets
from surefoot.apps.chase.reading.vocabulary import HEADERS
from surefoot.apps.chase.text import addresses, distinct_addresses, name_key


@dataclass
class Contact:
    """`addresses` has one entry for each of the client's rows."""

    addresses: list[str] = field(default_factory=list)
    language: str = ""
    cc: str = ""


def read_contacts(data: bytes, name: str, encoding: str | None = None) -> dict[str, Contact]:
    """Each client, by `name_key`. Any of a row's names finds it."""
    contacts: dict[str, Contact] = {}
    tables = [table for sheet in sheets(data, name, encoding) if (table := find_table(sheet, {}))]
    usable = [
        table
        for table in tables
        if _names(table) and (_columns(table, "email") or _columns(table, "language"))
    ]
    if not usable:
        raise InputError(
            f'{name} is not a contact list. It needs a header with "Client" and "Email" columns.'
        )
    for table in usable:
        names, columns = _names(table), [_columns(table, name) for name in ("email", "cc", "language")]
        for _, row in table.rows():
            emails, copies, languages = (_cells(row, indexes) for indexes in columns)
            address = ", ".join(next(filter(None, map(addresses, emails)), ()))
            for client in filter(None, (" ".join(_cells(row, parts)) for parts in names)):
                contact = contacts.setdefault(name_key(client), Contact())
                contact.addresses = distinct_addresses([*contact.addresses, address])
                contact.cc = contact.cc or next(iter(copies), "")
                contact.language = contact.language or next(iter(languages), "")
    return contacts


def _cells(row: list[Any], indexes: list[int]) -> list[str]:
    return [text for index in indexes if index < len(row) and (text := str(cell(row[index])))]


def _names(table: Table) -> list[list[int]]:
    """The columns that make up each way of naming a contact."""
    words = [title.words for title in table.titles]
    person = [words.index(part) for part in ("firstname", "lastname", "surname") if part in words]
    return [[index] for index in _columns(table, "client")] + [person] * (len(person) > 1)


def _columns(table: Table, name: str) -> list[int]:
    ranks = HEADERS[name]
    found = [index for index, title in enumerate(table.titles) if title.words in ranks]
    return sorted(found, key=lambda index: ranks[table.titles[index].words])
