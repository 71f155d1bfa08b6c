"""Finding the numbers, amounts, dates, times and identifiers in a text, whatever their spelling.

Each figure is reduced to keys. One in an answer is supported when a source offers any of the keys it needs.
"""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Literal

from surefoot.text.patterns import lazy

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May|MAY)|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?(?![^\W_]|[.,:]\d)"
_YEAR = r"(?:1[6-9]|2[01])\d\d(?![^\W_]|[.,]\d)"
_HALF = r"[ap]\.?m\b"
_BARE_HOUR = rf"(?=[ ]?(?:-|–|to|and)[ ]?\d\d?(?::\d\d)?[ ]?{_HALF}|[ ](?:noon|o.clock))"
_DOTTED_THOUSANDS = r"[1-9]\d{0,2}(?:\.\d{3})+(?!\d|\.\d)"
_SCALES = {"k": 3, "thousand": 3, "m": 6, "million": 6, "bn": 9, "billion": 9}
_PATTERN = lazy(
    rf"""(?<![^\W_])(?:
      (?P<url>https?://[^\s<>()\[\]"'`*\\]{{1,500}})
    | (?P<email>\w[\w.+-]{{0,63}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{1,5}})
    | (?P<iso>\d{{4}}(?P<dash>[-/.])(?:1[0-2]|0?[1-9])(?P=dash)(?:[12]\d|3[01]|0?[1-9])(?!\d)(?:T(?=\d))?
        | (?:(?<=date\()|(?<=time\())\d{{4}},[ ]\d\d?,[ ]\d\d?(?!\d) | \d{{4}}年\d\d?月\d\d?日)
    | (?P<scientific>\d(?:\.\d{{1,20}})?e[+-]\d\d(?![\w-]))
    | (?P<numeric>\d\d?(?P<slash>[-/.])\d\d?(?P=slash){_YEAR}|\d\d?/\d\d?/\d\d(?![\d/]))
    | (?P<written>(?:{_DAY}[ ]?(?:-|–|to|and)[ ]?)?{_DAY}\.?[ -](?:of[ ])?{_MONTH}(?:\.?,?[ -]{_YEAR})?
        | {_MONTH}\.?[ ](?:the[ ])?{_DAY}(?:[ ]?(?:-|–|to)[ ]?{_DAY})?(?:,?[ ]{_YEAR})?
        | {_MONTH}\.?,?[ ]{_YEAR} | {_YEAR}-(?:1[0-2]|0[1-9])(?![\w-]))
    | (?P<version>(?:v\d{{1,9}} | (?!{_DOTTED_THOUSANDS})\d{{1,9}}\.\d{{1,9}})(?:\.\d{{1,9}}){{1,5}}
        (?:[-.]?[a-z]{{1,8}}\.?\d{{1,4}})?)
    ) | (?:(?<![^\W_])|(?<=\dT))(?P<time>
        (?:[01]?\d|2[0-4])(?::[0-5]\d(?::[0-5]\d(?:\.\d{{1,9}})?(?:Z|[+-]\d\d:00)?)?(?!\d)(?:\s?{_HALF})?
        | (?:\.[0-5]\d)?\s?{_HALF} | {_BARE_HOUR}))
    | (?<![a-z\d])(?P<word>(?=[a-z\d_-]{{0,80}}\d)
        (?!(?:usd|eur|gbp|php)\d|\d{{1,40}}(?:[a-z]{{0,12}}(?![a-z\d])|x\d))
        [a-z\d]{{1,80}}(?:[_-][a-z\d]{{1,80}}){{0,8}}(?![.,]\d))
    | (?P<number>(?:(?<![\w)\].%\\-])[-−][$€£]?)?
        (?P<digits>[1-9]\d{{0,2}}(?P<group>[,.'’ ]|\{{,\}})\d{{3}}(?:(?P=group)\d{{3}}){{0,8}}
                (?:(?!(?P=group))[.,]\d{{1,20}})?(?!\d)
            | [1-9]\d?(?:,\d\d){{1,5}},\d{{3}}(?:\.\d{{1,20}})?(?!\d)
            | \d{{1,40}}(?:\.\d{{1,20}}|(?<!,\d)(?<!,\d\d),\d\d?(?![\d]|[.,]\d))? | (?<![\w.])\.\d{{1,20}})
        (?P<suffix>[ ]?(?:%|percent\b|thousand\b|million\b|billion\b)|(?:k|m|bn|st|nd|rd|th|(?-i:[A-Z]))\b)?)
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_LOOKALIKES = {"\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u2010": "-", "\u2011": "-", "\u2012": "-"}
_EXACT = Context(prec=120)
Keys = set[Hashable]
Kind = Literal["number", "date", "other"]
_KINDS: dict[str, Kind] = {"number": "number", "iso": "date", "numeric": "date", "written": "date"}


@dataclass(frozen=True)
class Figure:
    """A figure as written.

    Attributes:
        needs: Its readings. Each is a set of keys that a source must hold all of.
        offers: What it can vouch for, as part of a source.
    """

    text: str
    start: int
    end: int
    kind: Kind
    needs: list[Keys]
    offers: Keys


def in_ascii(text: str) -> str:
    """The text with plain spaces, hyphens and digits, each in the place of the one it stands for."""
    return re.sub(
        rf"[{''.join(_LOOKALIKES)}]|[^\D0-9]",
        lambda match: _LOOKALIKES.get(match[0]) or str(unicodedata.digit(match[0])),
        text,
    )


def figures(text: str) -> Iterator[Figure]:
    if not re.search(r"[\d@]|://", text):  # Every figure has one of these, and most prose has none.
        return
    for match in _PATTERN.finditer(in_ascii(text)):
        kind, start = match.lastgroup or "", match.start()
        written = match[0].rstrip(".,;:!?_") if kind == "url" else match[0]
        written = written.removesuffix("T") if kind == "iso" else written
        needs, offers = _number(match) if kind == "number" else _READERS[kind](written)
        yield Figure(
            text[start : start + len(written)], *match.span(), _KINDS.get(kind, "other"), needs, offers
        )


def _integers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"[0-9]{1,40}", text)]


def _address(text: str) -> tuple[list[Keys], Keys]:
    bare = re.sub(r"^https?://(www\.)?", "", text.lower()).rstrip("/")
    parts = re.split(r"[/?#=&@]", bare)
    parents = {bare[: found.start()] for found in re.finditer(r"[/?#]", bare)}
    inner = {key for part in parts for figure in figures(part) for key in figure.offers}
    return [{bare}], {bare, *parents, *inner}


def _dates(*dates: tuple[int | None, int, int | None]) -> Keys:
    """A date vouches for itself, for itself without its year or its day, and for its year."""
    offers: Keys = set()
    for year, month, day in dates:
        offers |= {(year, month, day), (None, month, day), (year, month, None), year, ("day", day)}
    return offers


def _iso(text: str) -> tuple[list[Keys], Keys]:
    year, month, day = _integers(text)
    return _date_needs(year, month, [day]), _dates((year, month, day))


def _numeric(text: str) -> tuple[list[Keys], Keys]:
    first, second, year = _integers(text)
    year += 2000 if year < 100 else 0
    both = (year, first, second), (year, second, first)
    return [{date} for date in both], _dates(*both)


def _written(text: str) -> tuple[list[Keys], Keys]:
    numbers = _integers(text)
    name = re.search(_MONTH, text, re.IGNORECASE)
    month = _MONTHS.index(name[0][:3].lower()) + 1 if name else numbers.pop()
    year = next((number for number in numbers if number > 31), None)
    days: list[int | None] = [number for number in numbers if number <= 31] or [None]
    needs = _date_needs(year, month, days)
    yearless: Keys = {("yearless", month, day) for day in days if year is None}
    return needs, _dates(*((year, month, day) for day in days)) | yearless


def _date_needs(year: int | None, month: int, days: Sequence[int | None]) -> list[Keys]:
    """The date itself or, where a source gives it without a year, a year that stands elsewhere."""
    return [{(year, month, day) for day in days}, {year, *(("yearless", month, day) for day in days)}]


def _time(text: str) -> tuple[list[Keys], Keys]:
    hour, minute, *_ = [*_integers(text), 0]
    half = re.search(r"([ap])\.?m", text.lower())
    hour = hour % 12 + (12 if half[1] == "p" else 0) if half else hour
    exact, face = ("time", hour, minute), ("clock face", hour % 12 or 12, minute)
    if half or hour > 12 or text.startswith("0"):
        return [{exact}], {exact, face}
    if text.isdigit():  # As the 9 of "9-5pm", in either half of the day.
        return [{face}, {hour}], {exact, face, hour, ("time", hour + 12, minute)}
    return [{face}], {exact, face}


def _scientific(text: str) -> tuple[list[Keys], Keys]:
    return [{Decimal(text)}], {Decimal(text), -Decimal(text)}


def _version(text: str) -> tuple[list[Keys], Keys]:
    bare = text.lower().removeprefix("v")
    major, minor, *_ = _integers(bare)
    short = Decimal(f"{major}.{minor}")
    needs: list[Keys] = [{bare}, {short}] if bare == str(short) else [{bare}]
    return needs, {bare, major, short, str(short), f"v{major}"}


def _word(text: str) -> tuple[list[Keys], Keys]:
    bare = re.sub(r"[_-]", "", text.lower())
    offers: Keys = {bare, *(part for part in re.split(r"[_-]", text.lower()) if not part.isdigit())}
    if len(bare) >= 7 and re.fullmatch(r"[0-9a-f]+", text) and len(_integers(text)) > 1:
        return [{bare}], offers | {bare[:length] for length in range(6, 13)}  # Hashes are quoted short.
    numbers: Keys = set(_integers(text))
    # In "top-10", "mid-2026" or "1h30m" only the numbers are figures.
    prose = re.fullmatch(r"[A-Za-z][a-z]+(-[a-z]+)*-[0-9]+(-[a-z]+)*|([0-9]+(d|h|hr|m|min|s))+", text)
    return [{bare}, numbers] if prose else [{bare}], offers | numbers


def _number(match: re.Match[str]) -> tuple[list[Keys], Keys]:
    digits, group, suffix = match["digits"], match["group"], (match["suffix"] or "").strip()
    values = _values(digits, group)
    negative = match[0][0] in "-−"
    offers: Keys = {*values, *(rounded for value in values for rounded in _roundings(value))}
    needs: list[Keys] = [{-value if negative else value} for value in values]
    parts: Keys = set(_integers(digits))
    before = match.string[max(match.start() - 1, 0) : match.start()]
    if group == " " or ("," in digits and (not group or before in (",", "["))):
        needs.append(parts)  # Perhaps several numbers side by side, as in a CSV row.
    if suffix.lower() in _SCALES:
        scaled: list[Keys] = [{value.scaleb(_SCALES[suffix.lower()], _EXACT)} for value in values]
        needs = needs + scaled if suffix in ("m", "K") else scaled  # Those may be metres and kelvins.
    elif suffix in ("%", "percent"):
        needs += [{value.scaleb(-2, _EXACT)} for value in values]
    elif suffix in ("st", "nd", "rd", "th"):
        return [*needs, {("day", values[0])}], offers
    elif suffix:  # "12B" is a seat or a flat, and "21C" may be a temperature.
        needs = [{f"{digits}{suffix.lower()}"}, *(needs if suffix in "CFLVW" else ())]
    return needs, offers.union(*needs)


def _values(digits: str, group: str | None) -> list[Decimal]:
    if group:
        whole = Decimal(digits.replace(group, "").replace(",", "."))
        # One dot before three digits groups thousands in much of Europe, and is a decimal point elsewhere.
        return [Decimal(digits), whole] if group == "." and re.fullmatch(r"\d+\.\d+", digits) else [whole]
    return [Decimal(digits.replace(",", "" if digits.count(",") > 1 else "."))]


def _roundings(value: Decimal) -> list[Decimal]:
    """A figure with many decimals, as machines print them, vouches for its shorter forms."""
    places = -int(value.as_tuple().exponent)
    steps = range(1, min(places, 7)) if places > 2 else ()
    return [value.quantize(Decimal(1).scaleb(-step), ROUND_HALF_UP, _EXACT) for step in steps]


_READERS = {
    "url": _address,
    "email": _address,
    "iso": _iso,
    "numeric": _numeric,
    "written": _written,
    "scientific": _scientific,
    "time": _time,
    "version": _version,
    "word": _word,
}
