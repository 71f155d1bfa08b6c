"""Telling the numbers that only order an answer's points from those that claim something."""

import re
from collections.abc import Iterator

from surefoot.text.patterns import lazy

_LINE = r"^[ \t>#*_-]{0,12}"
_SURE = lazy(
    rf"(?:{_LINE}|(?<=[:;.,] ))(\d{{1,3}})[.)](?=\** +\S)"
    r"|(?<![\w)])\((\d\d?)\)(?= \w)|\[\^?(\d\d?)\]|(\d)\ufe0f?\u20e3"
    r"|\b(?:step|option|item|part|point) #?(\d\d?)\b(?![.,]\d)",
    re.IGNORECASE | re.MULTILINE,
)
# One of these alone may well be a figure, so it takes a 1 and a 2 that are written the same way.
_LIKELY = [
    lazy(pattern, re.MULTILINE)
    for pattern in (
        r"^ *\| *\**(\d{1,3})\.?\** *\|",  # A table's first column.
        rf"{_LINE}(?:[A-Z][a-z]+ )?#?(\d{{1,3}})(?:st|nd|rd|th)?\**(?::(?!\d)| [-–—] (?!\d))",
        r"^[ \t>*-]{0,12}#(\d{1,3}) ",
        rf"{_LINE}(\d\d?)\.\d\.?\** [A-Z][a-z]",
        r"(?<= )(\d\d?)\) \w",
        r"(?<=[:.] )(1)\. [a-z]|(?<= )([2-9])\. [a-z]",
    )
]


def numbering(text: str) -> set[int]:
    """Where the list numbers start. They count up from 1, unlike "42. Done"."""
    starts = {start for start, _ in _counting(_SURE, text)}
    for pattern in _LIKELY:
        found = dict(_counting(pattern, text))
        if 2 in found.values():
            starts |= found.keys()
    return starts


def _counting(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    highest = 0
    for match in pattern.finditer(text):
        group = match.lastindex or 0
        if 1 <= (number := int(match[group])) <= highest + 1:
            highest = max(highest, number)
            yield match.start(group), number
