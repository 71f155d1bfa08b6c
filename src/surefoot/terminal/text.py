"""Words and figures as a terminal shows them. Without Rich, so that the quick commands can use it."""

import re
import unicodedata

# Controls, direction overrides, characters that take no room, and lone surrogates. The joiners stay:
# Persian and emoji need them.
_HIDDEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff"
    "\U000e0000-\U000e007f]"
)


def safe(value: object) -> str:
    """The value as text that cannot act on a terminal: an escape is spelled `\\x1b`. Line breaks stay."""
    return _HIDDEN.sub(lambda found: ascii(found[0])[1:-1], str(value).replace("\r\n", "\n"))


def one_line(value: object, width: int | None = None) -> str:
    """Safe text on a single line, cut with an ellipsis to `width` columns."""
    if width is None:
        return " ".join(safe(value).split())
    line, used = " ".join(safe(str(value).lstrip()[: 20 * width]).split()), 0
    for index, character in enumerate(line):
        used += 2 if unicodedata.east_asian_width(character) in "WF" else 1
        if used > width or (used == width and index < len(line) - 1):
            return line[:index].rstrip() + "…"
    return line


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(cost: float | None) -> str:
    """A cost. One that is unknown, or merely small, never reads as nothing."""
    if cost is None:
        return "unknown"
    if cost == 0:
        return "$0"
    if cost < 0.00001:
        return "<$0.00001"
    return f"${cost:,.2f}" if cost >= 1 else f"${cost:.{4 if cost >= 0.001 else 5}f}"


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{max(1, seconds * 1000):.0f}ms"
    if seconds < 59.95:
        return f"{seconds:.1f}s"
    return "{}m {:02}s".format(*divmod(round(seconds), 60))
