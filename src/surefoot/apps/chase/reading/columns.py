"""Finds the header row, and which column holds what."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import zip_longest
from typing import Any

from surefoot.apps.chase.money import currency_of
from surefoot.apps.chase.reading import dates
from surefoot.apps.chase.reading.amounts import is_amount
from surefoot.apps.chase.reading.cells import Ambiguous, Cell, cell
from surefoot.apps.chase.reading.sheets import HEAD_ROWS, Sheet
from surefoot.apps.chase.reading.vocabulary import HEADERS, answer_of, known_as, squash, status_of
from surefoot.apps.chase.reading.workbooks import column_index
from surefoot.apps.chase.text import listed, quoted

AMOUNTS = ("balance", "owed", "total", "amount", "line_total", "posting")
MONEY = (*AMOUNTS, "paid")
_MAX_COLUMNS = 500
_ANY_WILL_DO = ("note", "item", "email", "parent", "disputed", "language", "pay_link", "cc")
_DATE_HINT = re.compile(
    r"\(?\b(?:(dd?|tt|jj)\W?mm?|mm?\W?dd?)\W?(?:y{2,4}|j{4}|a{4})\b\)?|\(?\butc\b\)?", re.I
)


@dataclass(frozen=True, slots=True)
class Title:
    """A header cell: its text, the words that name a field, and what else it says."""

    text: str
    words: str
    currency: str = ""
    date_order: str | None = None
    is_reworded: bool = False


@lru_cache(maxsize=4096)
def _title(text: str) -> Title:
    hint = _DATE_HINT.search(text)
    order = None if not hint or "utc" in hint[0].lower() else "dmy" if hint[1] else "mdy"
    bare = _DATE_HINT.sub(" ", text[:200])
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z]{3}$)", " ", bare)
    tokens = re.findall(r"[^\W_]+\$?|[^\w\s()\[\].,:/*-]", spaced)
    for at in (-1, 0) if len(tokens) > 1 else ():
        rest = re.sub(r"(?i) (in|en)$", "", " ".join(tokens[:-1] if at else tokens[1:]))
        names_money = any(squash(rest) in HEADERS[name] for name in (*MONEY, "due"))
        if names_money and (currency := currency_of(tokens[at])):
            return Title(text, squash(rest), currency)
    title = Title(text, squash(bare), date_order=order)
    listed_as = None if _is_known(title) else known_as(bare)
    return replace(title, words=listed_as, is_reworded=True) if listed_as else title


def fingerprint(row: Sequence[Any]) -> str:
    """What identifies a layout: its header's words."""
    words = ",".join(squash(str(value)) for value in row[:_MAX_COLUMNS]).strip(",")
    return hashlib.sha256(words.encode()).hexdigest()[:16]


@dataclass
class Table:
    """A sheet with its header. `columns` has one column for most fields, and may have more for two."""

    sheet: Sheet
    header: int
    titles: list[Title]
    columns: dict[str, list[int]] = field(default_factory=dict)
    ignored: set[int] = field(default_factory=set)

    def rows(self) -> Iterator[tuple[int, list[Any]]]:
        """The rows under the header, numbered as a spreadsheet shows them."""
        return enumerate(self.sheet.rows[self.header + 1 :], self.header + 2)

    def values(self, index: int, most: int | None = None) -> list[Cell]:
        """A column's cells, without the empty ones."""
        rows = self.sheet.rows[self.header + 1 :][:most]
        return [value for row in rows if index < len(row) and (value := cell(row[index])) != ""]

    def title(self, name: str) -> Title:
        return self.titles[self.columns[name][0]]

    def has(self, *names: str) -> bool:
        """Whether any of these fields has a column."""
        return any(name in self.columns for name in names)

    def unused(self) -> list[int]:
        used = self.ignored.union(*self.columns.values())
        return [index for index in range(len(self.titles)) if index not in used]

    def label(self, index: int) -> str:
        """A column as --column takes it."""
        text = self.titles[index].text
        unique = text and sum(title.text.casefold() == text.casefold() for title in self.titles) == 1
        letters = (chr(64 + index // 26) if index >= 26 else "") + chr(65 + index % 26)
        return text if unique else letters

    def headers(self) -> str:
        return listed([quoted(title.text) for title in self.titles if title.text], 30)


def find_table(sheet: Sheet, chosen: Mapping[str, str]) -> Table | None:
    """The sheet under the row that names the most fields, with no columns mapped yet."""
    named = {squash(header) for header in chosen} - {""}
    best, most, above = None, (0, 1, 0), list[str]()
    for index, row in enumerate(sheet.rows[:HEAD_ROWS]):
        texts = [str(cell(value)) for value in row[:_MAX_COLUMNS]]
        if _is_data(texts):
            above = []
            continue
        titles = [_stacked(top, text) for top, text in zip_longest(above, texts, fillvalue="")]
        known = sum(_is_known(title) or squash(title.text) in named for title in titles)
        filled = sum(map(bool, texts))
        joined = sum(text not in ("", title.text) for text, title in zip(texts, titles, strict=False))
        if filled > 1 and (score := (known, min(filled, 3), joined)) > most:
            best, most = Table(sheet, index, titles), score
        above = texts if filled > 1 else []
    return best


def _stacked(top: str, text: str) -> Title:
    """A header may be written on two rows, as "Invoice" above "Number"."""
    joined = _title(f"{top} {text}".strip())
    return joined if not top or (_is_known(joined) and not joined.is_reworded) else _title(text)


def _is_data(texts: Sequence[str]) -> bool:
    return any("@" in text or (not text.isdigit() and dates.readings(text)) for text in texts if text)


def _is_known(title: Title) -> bool:
    return any(title.words in words for words in HEADERS.values())


def map_columns(table: Table, chosen: Mapping[str, str]) -> None:
    """Give each field its column: the one that the owner chose, else the one with the best-known header."""
    for header, name in chosen.items():
        index = _locate(table, header)
        if name == "ignore":
            table.ignored.add(index)
        else:
            table.columns.setdefault(name, []).append(index)
    is_ledger = any(title.words in HEADERS["posting"] for title in table.titles)
    names = {index: _fields_of(table, index, is_ledger) for index in table.unused()}
    for name in HEADERS:
        ranked = sorted(
            (2 * ranks[name] + table.titles[index].is_reworded, index)
            for index, ranks in names.items()
            if name in ranks
        )
        if ranked and name not in table.columns:
            _assign(table, name, ranked)


def _locate(table: Table, header: str) -> int:
    texts = [title.text for title in table.titles]
    found = [index for index, text in enumerate(texts) if text.casefold() == header.casefold()] or [
        index for index, text in enumerate(texts) if squash(text) == squash(header) != ""
    ]
    if len(found) == 1:
        return found[0]
    if not found and re.fullmatch("[A-Z]{1,2}", header) and column_index(header) < len(texts):
        return column_index(header)
    cause = "more than one column is" if found else "no column is"
    raise Ambiguous(
        f"{cause} called {quoted(header)}. Give --column a column's letter, or one of {table.headers()}."
    )


def _fields_of(table: Table, index: int, is_ledger: bool) -> dict[str, int]:
    """The field that a header names, with its rank. Some headers mean nothing until the cells are seen."""
    title = table.titles[index]
    ranks = {name: words[title.words] for name, words in HEADERS.items() if title.words in words}
    if "account" in ranks:
        del ranks["account"]
        return {"account": 0} if is_ledger else ranks
    if not ranks:
        return ranks
    sample = table.values(index, 200)
    dated = sum(bool(dates.readings(value)) for value in sample) * 2 > len(sample)
    if title.words in ("due", "paymentdue") and (
        title.currency or (not dated and any(map(is_amount, sample)))
    ):
        return {"owed": len(HEADERS["owed"])}
    if "terms" in ranks and dated:
        return {"due": len(HEADERS["due"])}
    if title.words in ("invoiced", "billed") and not any(map(is_amount, sample)):
        return {"issued": len(HEADERS["issued"])} if dated else {}
    if title.words == "state" and not any(status_of(str(value)) for value in sample):
        return {}
    if "parent" in ranks and any(
        not str(value).strip("0123456789.") or answer_of(str(value)) for value in sample
    ):
        return {}  # Keys, or a flag.
    if "client" in ranks and sample and all("@" in str(value) for value in sample):
        return {"email": len(HEADERS["email"])}
    return ranks


def _assign(table: Table, name: str, ranked: list[tuple[int, int]]) -> None:
    indexes = [index for _, index in ranked]
    if name in ("status", "account"):
        table.columns[name] = indexes
        return
    if len(ranked) > 1 and ranked[0][0] == ranked[1][0] and name not in _ANY_WILL_DO:
        first, second = indexes[:2]
        if table.values(first) != table.values(second):
            flag = {"amount": "total", "owed": "balance"}.get(name, name)
            raise Ambiguous(
                f"{quoted(table.label(first))} and {quoted(table.label(second))} could both be "
                f'the {flag} column. Pass --column "{flag}={table.label(first)}" '
                f'--column "ignore={table.label(second)}", or the other way round.'
            )
    table.columns[name] = indexes[:1]
    # Stripe has "Amount Paid" and a true-or-false "Paid"; a hand-kept file may fill in only the second.
    if name == "paid":
        table.columns[name] += [i for i in indexes[1:] if _says_if_paid(table, table.values(i, 200))]


def _says_if_paid(table: Table, values: list[Cell]) -> bool:
    """Beside a balance, a column of remarks on payments is not needed."""
    is_needed = not table.has("balance") or any(answer_of(str(value)) for value in values)
    return is_needed and not any(map(is_amount, values))
