"""Reads a contact list, for exports that have no addresses."""

from surefoot import InputError
from surefoot.apps.chase.reading.cells import cell
from surefoot.apps.chase.reading.columns import Table, find_table
from surefoot.apps.chase.reading.sheets import sheets
from surefoot.apps.chase.reading.vocabulary import HEADERS
from surefoot.apps.chase.text import addresses, name_key


def read_contacts(data: bytes, name: str) -> dict[str, list[str]]:
    """The addresses on each row of a client, by `name_key`. Any of a row's names finds it."""
    contacts: dict[str, dict[str, None]] = {}
    tables = [table for sheet in sheets(data, name) if (table := find_table(sheet, {}))]
    usable = [table for table in tables if _names(table) and _columns(table, "email")]
    if not usable:
        raise InputError(
            f'{name} is not a contact list. It needs a header with "Client" and "Email" columns.'
        )
    for table in usable:
        names, emails = _names(table), _columns(table, "email")
        for _, row in table.rows():
            found = (addresses(str(cell(row[index]))) for index in emails if index < len(row))
            address = ", ".join(next(filter(None, found), ()))
            for parts in names:
                client = " ".join(str(cell(row[index])) for index in parts if index < len(row)).strip()
                if address and client:
                    contacts.setdefault(name_key(client), {})[address] = None
    return {client: list(found) for client, found in contacts.items()}


def _names(table: Table) -> list[list[int]]:
    """The columns that make up each way of naming a contact."""
    words = [title.words for title in table.titles]
    person = [words.index(part) for part in ("firstname", "lastname", "surname") if part in words]
    return [[index] for index in _columns(table, "client")] + [person] * (len(person) > 1)


def _columns(table: Table, field: str) -> list[int]:
    ranks = HEADERS[field]
    found = [index for index, title in enumerate(table.titles) if title.words in ranks]
    return sorted(found, key=lambda index: ranks[table.titles[index].words])
