"""Works out what one document says: its status, its currency, what is left to pay, and when."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from surefoot.apps.chase.money import Money, can_mean, codes, currency_of
from surefoot.apps.chase.reading.amounts import Amounts, is_amount
from surefoot.apps.chase.reading.cells import Ambiguous, Cell, Unreadable
from surefoot.apps.chase.reading.columns import MONEY, Table
from surefoot.apps.chase.reading.dates import Dates, days_to_pay, readings
from surefoot.apps.chase.reading.lines import Line
from surefoot.apps.chase.reading.vocabulary import STATUSES, answer_of, squash, status_of
from surefoot.apps.chase.records import Choices
from surefoot.apps.chase.text import listed, long_date, quoted


@dataclass(frozen=True, slots=True)
class Figures:
    """A document's amounts, by field. A field with an empty cell is absent."""

    amounts: dict[str, Decimal]
    currency: str

    @property
    def total(self) -> Decimal | None:
        names = ("total", "amount", "line_total")
        return next((self.amounts[name] for name in names if name in self.amounts), None)

    def money(self, amount: Decimal) -> Money:
        return Money.rounded(amount, self.currency)


class Interpreter:
    """Reads the documents of one table, with what all its rows show about dates and amounts."""

    def __init__(self, table: Table, lines: Sequence[Line], choices: Choices, today: date) -> None:
        self._table = table
        self._choices = choices
        self._words = {squash(word) or word: meaning for word, meaning in choices.status.items()}
        hinted = next(filter(None, (title.date_order for title in table.titles)), None)
        dated = (
            (line.row, v) for line in lines for name in ("issued", "due") for v in line.cells.get(name, ())
        )
        self.dates = Dates(dated, choices.date_order or hinted, today)
        priced = (value for line in lines for name in MONEY for value in line.cells.get(name, ()))
        self.amounts = Amounts(priced, choices.decimal, table.sheet.separator)
        self._paid_is_flag = {str(v) for line in lines for v in line.cells.get("paid", ())} <= {"0", "1"}
        self.owed_is = self._role_of_owed(lines) if table.has("owed") else "balance"

    def status(self, line: Line) -> str | None:
        """What the status columns say, and any "Paid" column that holds words or dates."""
        found = {self._status(str(value)) for value in line.cells.get("status", ())}
        answers = {self._answer(value) for value in line.cells.get("paid", ())} - {None}
        if "paid" in answers and "partial" not in found:
            found.add("paid")
        return next((meaning for meaning in STATUSES if meaning in found | (answers - {"paid"})), None)

    def _status(self, text: str) -> str:
        if meaning := self._words.get(squash(text) or text) or status_of(text):
            return meaning
        if (when := re.fullmatch(r"(?i)paid(?: on)?\W+(.+?)\)?", text)) and readings(when[1]):
            return "paid"
        raise Unreadable(
            f'the status {quoted(text)} is not known. Pass --status "{text[:60]}=unpaid" (or paid, or void).'
        )

    def _answer(self, value: Cell) -> str | None:
        if self._paid_is_flag:
            return "paid" if str(value) == "1" else "unpaid"
        if is_amount(value):
            return None
        if answer := self._words.get(squash(str(value))) or answer_of(str(value)):
            return answer
        if readings(value):
            return "paid"
        raise Unreadable(f"{quoted(value)} does not say how much has been paid.")

    def figures(self, line: Line) -> Figures:
        marks = {self._currency(str(value)) for value in line.cells.get("currency", ())}
        amounts: dict[str, Decimal] = {}
        for name in self._money_fields():
            for value in line.cells.get(name, ()):
                if name == "paid" and self._answer(value):
                    continue
                marks.add(self._table.title(name).currency)
                amount, mark = self.amounts.read(value, max(marks) or self._choices.currency or "")
                marks.add(mark)
                amounts[name] = amounts.get(name, Decimal(0)) + amount
        return Figures(amounts, self._one_currency(marks - {""}))

    def _money_fields(self) -> list[str]:
        """Leaves out what a better column replaces, so that a slip in it does no harm."""
        if self._table.has("posting"):
            return ["posting"]
        whole = next((name for name in ("total", "amount", "line_total") if self._table.has(name)), "total")
        return [whole, "balance", "owed", "paid"]

    def _currency(self, text: str) -> str:
        # Harvest writes "Euro - EUR".
        found = currency_of(text) or next(
            (c for c in re.findall(r"\b[A-Z]{3}\b", text) if c in codes()), None
        )
        if found := found or _named_currency(text):
            return found
        raise Unreadable(f"{quoted(text)} is not a currency. Write its three-letter code.")

    def _one_currency(self, marks: set[str]) -> str:
        named = sorted(marks & codes())
        code = named[0] if named else self._choices.currency or min(marks, default="")
        if not all(can_mean(mark, code) for mark in marks):
            raise Unreadable(f"it names more than one currency: {listed(sorted(marks | {code}))}.")
        return code

    def _role_of_owed(self, lines: Sequence[Line]) -> str:
        """Whether "Amount Due" falls as payments come in, which makes it a balance. Stripe's does not."""
        if self._table.has("balance") or any("(utc)" in title.text.lower() for title in self._table.titles):
            return "total"
        roles = set()
        for line in lines:
            try:
                figures, status = self.figures(line), self.status(line)
            except (Unreadable, Ambiguous):
                continue  # It is reported when its turn comes.
            owed, paid = figures.amounts.get("owed"), figures.amounts.get("paid")
            if owed is None or not paid:
                continue
            if owed == figures.total or (owed == paid and status == "paid"):
                roles.add("total")
            elif owed == 0 or figures.total is not None:
                roles.add("balance")
        return roles.pop() if len(roles) == 1 else "unclear"

    def balance(self, figures: Figures, status: str | None) -> Decimal:
        """What is left to pay: negative where the client has credit."""
        amounts, total = figures.amounts, figures.total
        paid = amounts.get("paid")
        stated = amounts.get("balance", amounts.get("posting"))
        if stated is None and "owed" in amounts:
            if self.owed_is == "unclear" and paid:
                header = self._table.title("owed").text
                raise Ambiguous(
                    f"{quoted(header)} could be what is left to pay, or the amount before payments. "
                    f'Pass --column "balance={header}" or --column "total={header}".'
                )
            if self.owed_is == "total" or (status == "partial" and total == amounts["owed"]):
                total = amounts["owed"]
            else:
                stated = amounts["owed"]
        if stated is not None:
            if total is not None and 0 <= total < stated and "balance" in amounts:
                raise Unreadable(f"the balance ({stated}) is more than the total ({total}).")
            return stated
        if total is None:
            raise Unreadable("it has no amount.")
        if status == "partial" and not paid:
            raise Unreadable("it is part paid, but the file does not say how much.")
        if self._table.has("balance") and not self._table.has("paid") and status is None:
            raise Unreadable("the balance is empty, and nothing else says whether it has been paid.")
        # Some exports write payments as negative amounts.
        return total - (paid or Decimal(0)).copy_sign(total)

    def issued(self, line: Line) -> date | None:
        """The invoice's date, if it can be read. Only `due` insists on that, when it counts from it."""
        try:
            return min(map(self.dates.read, line.cells["issued"])) if "issued" in line.cells else None
        except (Unreadable, Ambiguous):
            return None

    def due(self, line: Line) -> date:
        written = line.get("due")
        if written is not None and (days_to_pay(written) is None or not self._table.has("issued")):
            due, issued = self.dates.read(written), self.issued(line)
            if issued and due < issued:
                raise Unreadable(
                    f"it is due on {long_date(due)}, before it was issued ({long_date(issued)})."
                )
            return due
        terms = line.get("terms") if written is None else written
        days = self._choices.terms if terms is None else days_to_pay(terms)
        if days is None and terms is not None:
            raise Unreadable(f"it has no due date, and the terms {quoted(terms)} are not a number of days.")
        if "issued" not in line.cells:
            raise Unreadable("it has no due date.")
        if days is None:
            raise Unreadable("it has no due date. Pass --terms DAYS to count one from its date.")
        return min(map(self.dates.read, line.cells["issued"])) + timedelta(days=days)


@lru_cache(maxsize=256)
def _named_currency(text: str) -> str | None:
    from babel import Locale

    names = Locale("en").currencies
    return next(
        (code for code, name in names.items() if squash(name) == squash(text).removesuffix("s")), None
    )
