"""Looking for the figures of one text in others, whatever their spelling."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from surefoot.text.figures import Figure, Keys, figures, in_ascii
from surefoot.text.numbering import numbering
from surefoot.text.patterns import lazy

_Held = tuple[Keys, set[str]]

# The ways to write each currency. A sign or a word may stand for several.
_CURRENCIES = {
    "USD": "$ dollar",
    "CAD": "$ dollar",
    "AUD": "$ dollar",
    "NZD": "$ dollar",
    "SGD": "$ dollar",
    "HKD": "$ dollar",
    "MXN": "$ peso",
    "BRL": "$",
    "PHP": "₱ peso",
    "EUR": "€ euro",
    "GBP": "£",
    "JPY": "¥ yen",
    "CNY": "¥ yuan",
    "INR": "₹ rupee",
    "UAH": "₴ hryvnia",
    "CHF": "franc",
    **dict.fromkeys(("SEK", "NOK", "DKK", "PLN", "CZK", "ZAR", "KRW", "NGN", "KES", "AED", "IDR"), ""),
}
_NAMES = {name for code, others in _CURRENCIES.items() for name in (code.lower(), *others.split())}
_CURRENCY = rf"([$₱€£¥₹₴]|(?<![a-z])(?:{'|'.join(filter(str.isalpha, sorted(_NAMES)))})(?=s?(?![a-z])))s?"
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_WORDS = {word: value for value, word in enumerate(_SMALL.split())} | {"dozen": 12, "hundred": 100}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80}
_WORDS |= _TENS | {"ninety": 90, "thousand": 1000}
_SPELLED = rf"\b(?:([a-z]+ty)[ -])?({'|'.join(_WORDS)})\b"
# Phone, account and flight numbers are spaced in many ways.
_SPACED = lazy(r"(?<!\d[.,])\b(?:[A-Z]{2} ?\d|\d[\d ()-]{4})[\d ()-]{0,30}\d\b(?![.,]\d)")
_BARE_ADDRESS = lazy(r"(?<![\w.-])(?:www\.)?([\w-]{1,63}(?:\.[\w-]{1,63}){1,5}(?:/[\w./-]{0,200}\w)?)")
_TERMS = lazy(
    r"(?i)\b(?:utf-?(?:8|16)|sha-?(?:1|256|512)|md5|base64|oauth ?2|2fa|mp[34]|ipv[46]|i18n|b2[bc]|co2|ec2"
    r"|s3|k8s|x86|h2o|covid-19|iso[ -]8601|24/7|python3|k?m[23])\b"
)
_AT, _DOT = (rf"(?: ?[\[({{<_-] ?(?i:{word}) ?[\])}}>_-] ?| {word.upper()} )" for word in ("at", "dot"))
_DISGUISED = lazy(
    rf"\b([\w.+-]{{1,64}})(?:{_AT}| @ | at (?=[\w-]{{1,63}} dot ))"
    rf"((?:[\w-]{{1,63}}(?:\.|{_DOT}| dot )){{1,5}}\w+)"
)
_LONGEST_KEPT = 50_000


class Evidence:
    """Some texts that can vouch for figures. The newest are read first, and only as far back as need be."""

    def __init__(self, sources: Iterable[str] = ()) -> None:
        self._sources = list(sources)
        self._read: dict[int, _Held] = {}

    def add(self, source: str) -> None:
        self._sources.append(source)

    def missing(self, text: str) -> list[str]:
        """The figures of `text` that are not held, as it writes them."""
        found: dict[str, None] = {}
        spaced = {
            at: _joined(one[0]) for one in _SPACED.finditer(in_ascii(text)) for at in range(*one.span())
        }
        for figure in claims(text):
            whole: list[Keys] = (
                [{spaced[figure.start]}] if {figure.start, figure.end - 1} <= spaced.keys() else []
            )
            if not self._holds(figure.needs + whole):
                found[figure.text] = None
            elif figure.kind == "number" and (amount := self._in_another_currency(figure, text)):
                found[amount] = None
        return list(found)

    def _holds(self, readings: list[Keys]) -> bool:
        for keys, _ in self._newest_first():
            if not all(readings := [needs - keys for needs in readings]):
                return True
        return False

    def _newest_first(self) -> Iterator[_Held]:
        for at in reversed(range(len(self._sources))):
            if at not in self._read:
                source = self._sources[at]
                self._read[at] = (_held if len(source) <= _LONGEST_KEPT else _held.__wrapped__)(source)
            yield self._read[at]

    def _in_another_currency(self, figure: Figure, text: str) -> str | None:
        before = re.search(rf"(?i){_CURRENCY} ?$", text[max(figure.start - 9, 0) : figure.start])
        after = re.match(rf"(?i) ?{_CURRENCY}(?! ?\d)", text[figure.end : figure.end + 12])
        named = before or after
        if not named or any(_codes(named[1].lower()) & codes for _, codes in self._newest_first()):
            return None
        if not any(codes for _, codes in self._newest_first()):
            return None
        return named[0] + figure.text if before else figure.text + named[0]


@lru_cache(512)
def _held(source: str) -> _Held:
    """A source's keys and currencies. They are kept, since each turn of a chat has the same earlier ones."""
    source = in_ascii(re.sub(r"\\[nrt]", " ", source))  # A line break inside JSON would stick to a figure.
    lower = source.lower()
    keys: Keys = {key for figure in figures(source) for key in figure.offers}
    keys.update(map(_joined, _SPACED.findall(source)), _BARE_ADDRESS.findall(lower))
    for name, host in _DISGUISED.findall(source):
        keys.add(f"{name}@{re.sub(f'{_DOT}| dot ', '.', host)}".lower())
    for tens, word in re.findall(_SPELLED, lower):
        keys |= {_WORDS[word], _WORDS[word] + _WORDS.get(tens, 0)}
    return keys, {code for name in set(re.findall(_CURRENCY, lower)) for code in _codes(name)}


def _codes(name: str) -> set[str]:
    return {code for code, others in _CURRENCIES.items() if name in (code.lower(), *others.split())}


def _joined(spaced: str) -> int | str:
    bare = re.sub(r"\W", "", spaced).lower()
    return int(bare) if bare.isdigit() else bare


def claims(text: str) -> Iterator[Figure]:
    """The figures of an answer, without its list numbers and such names as UTF-8."""
    if not (found := list(figures(text))):
        return iter(())
    plain = in_ascii(text)
    skipped = numbering(plain) | {at for term in _TERMS.finditer(plain) for at in range(*term.span())}
    return (figure for figure in found if figure.start not in skipped)


def unsupported_figures(text: str, sources: Iterable[str]) -> list[str]:
    """The numbers, amounts, dates, times and identifiers in `text` that no source holds, in any spelling."""
    return Evidence([sources] if isinstance(sources, str) else sources).missing(text)
