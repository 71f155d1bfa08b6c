"""Whose a row is, where an export puts rows under headings or a customer's name before a job's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from surefoot.apps.chase.money import codes
from surefoot.apps.chase.text import distinct_addresses, fold, name_key, quoted

# What QuickBooks and Xero write above a group of rows when the group is an age or an account.
_NO_CLIENT = re.compile(
    r"current|older|(\d+ )+(or more |and over )?(days?|months?)( past due| overdue)?|.*\breceivables?\b.*"
)
_JOINT = re.compile(r" ?: ?| [>›»] ")


@dataclass(eq=False)
class Heading:
    """`indent` is its column and its leading spaces. `above` is the heading directly over it, if any."""

    text: str
    indent: tuple[int, int]
    above: "Heading | None" = None
    parent: "Heading | None" = None
    doubt: str | None = None

    @property
    def customer(self) -> "Heading":
        heading = self
        while heading.parent:
            heading = heading.parent
        return heading


@dataclass
class Outline:
    """The headings of a table. One is a job of another if it is indented under it, or inside its total."""

    current: Heading | None = None
    _all: list[Heading] = field(default_factory=list)
    _open: list[tuple[int, str]] = field(
        default_factory=list
    )  # The place and key of those with no total yet.
    _has_rows: bool = True

    def open(self, text: str, indent: tuple[int, int]) -> None:
        if text.isdigit() or text in codes() or _NO_CLIENT.fullmatch(fold(text)):
            return
        heading = Heading(text, indent, None if self._has_rows else self.current)
        outer = self.current
        while outer and outer.indent >= indent:
            outer = outer.parent
        heading.parent = outer
        self._open.append((len(self._all), name_key(text)))
        self._all.append(heading)
        self.current, self._has_rows = heading, False

    def enter_row(self) -> Heading | None:
        self._has_rows = True
        return self.current

    def close(self, total: str) -> None:
        """After a job's total, the rows belong to its customer again."""
        words = re.sub(r"(?i) with sub-?\w+$", "", total).split()
        parts = (words[1:], words[2:], words[:-1], total.split(":")[1:][-1:])
        names = {name_key(" ".join(part)) for part in parts}
        at = next((at for at in reversed(range(len(self._open))) if self._open[at][1] in names), None)
        if at is None:
            self.current, self._open = self.current and self.current.parent, self._open[:-1]
            return
        place = self._open[at][0]
        closed = self._all[place]
        for inner in self._all[place + 1 :]:
            inner.parent = inner.parent or closed
        del self._open[at:]
        self.current = closed.parent or (self._all[self._open[-1][0]] if self._open else None)
        self._has_rows = True

    def settle(self) -> None:
        """With neither indents nor totals, a name that stands directly under two others is a job."""
        if any(heading.parent for heading in self._all):
            return
        over: dict[str, set[str]] = {}
        for heading in self._all:
            if heading.above:
                over.setdefault(name_key(heading.text), set()).add(name_key(heading.above.text))
        if all(len(names) == 1 for names in over.values()):
            return
        customers, customer = {heading.above for heading in self._all}, ""
        for heading in self._all:
            heading.parent = heading.above
            if heading.above:
                customer = heading.above.text
            elif customer and heading not in customers:
                heading.doubt = (
                    f"{quoted(heading.text)} may be a client, or a job of {quoted(customer)}. "
                    "Export the report with its totals, or with a column of clients."
                )


def jobs_in(names: Sequence[tuple[str, str]], joins_names: bool) -> dict[str, tuple[str, str]]:
    """The customer and job of each name such as "Hill Builders:Kitchen", given each row's name and address.

    "Re:Store" is one name, so outside the exports that join names there must be a sign that it is two.
    Jobs with different addresses have different payers, and stay apart.
    """
    split = {name: parts for name, _ in names if len(parts := _JOINT.split(name, 1)) == 2 and all(parts)}
    if not split:
        return {}
    cells: dict[str, list[str]] = {}
    for name, email in names:
        cells.setdefault(name_key(split.get(name, [name])[0]), []).append(email)
    one_payer = {key for key, emails in cells.items() if len(distinct_addresses(emails)) <= 1}
    whole = {name_key(name) for name, _ in names}
    customers: dict[str, set[str]] = {}
    for customer, job in split.values():
        customers.setdefault(name_key(job), set()).add(name_key(customer))
    return {
        name: (customer, job)
        for name, (customer, job) in split.items()
        if name_key(customer) in one_payer
        and (
            joins_names or " " in customer or name_key(customer) in whole or len(customers[name_key(job)]) > 1
        )
    }
