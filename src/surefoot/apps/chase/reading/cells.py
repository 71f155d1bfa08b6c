"""A cell's value, and the two ways in which reading it can fail."""

from datetime import date, datetime
from decimal import Decimal

from surefoot.apps.chase.text import one_line

Cell = str | Decimal | date


class Unreadable(Exception):
    """This row cannot be understood. It is skipped and reported; the others are still read."""


class Ambiguous(Exception):
    """The file can be read in two ways, so it is refused until the owner says which."""


def cell(raw: object) -> Cell:
    """Tidy a value from a CSV file or a workbook."""
    if isinstance(raw, str):
        text = one_line(raw)
        # Exporters write ="0042" to stop Excel from dropping the zeros.
        return text[2:-1] if text.startswith('="') and text.endswith('"') else text
    if isinstance(raw, int | float) and not isinstance(raw, bool):
        # Excel keeps 15 digits; the rest is binary noise.
        return Decimal(f"{raw:.15g}")
    if isinstance(raw, datetime):
        return raw.date()
    return raw if isinstance(raw, date) else str(raw)
