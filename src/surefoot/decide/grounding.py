"""Grounding: looking for each figure and name of an answer in what the model was given."""

import json
import re
from collections.abc import Iterable, Iterator

from surefoot.core.history import RESULT_LIMIT
from surefoot.core.state import State
from surefoot.decide.rules import Rules
from surefoot.text.figures import Figure, Keys, figures, in_ascii
from surefoot.text.names import unsupported_names
from surefoot.text.numbering import numbering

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
_SPACED = re.compile(r"(?<!\d[.,])\b(?:[A-Z]{2} ?\d|\d[\d ()-]{4})[\d ()-]{0,30}\d\b(?![.,]\d)")
_BARE_ADDRESS = re.compile(r"(?<![\w.-])(?:www\.)?([\w-]{1,63}(?:\.[\w-]{1,63}){1,5}(?:/[\w./-]{0,200}\w)?)")
_TERMS = re.compile(
    r"(?i)\b(?:utf-?(?:8|16)|sha-?(?:1|256|512)|md5|base64|oauth ?2|2fa|mp[34]|ipv[46]|i18n|b2[bc]|co2|ec2"
    r"|s3|k8s|x86|h2o|covid-19|iso[ -]8601|24/7|python3|k?m[23])\b"
)
_TODAY = re.compile(
    r"(?i)\b(?:today|tonight|now|current(?:ly)?|as of|hoy|heute|aujourd.hui|oggi|hoje|vandaag)\b"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CONVERSION = re.compile(r"[*/] ?(?:2|7|12|24|60|100|365|1000|3600)(?![\d.])|\*\* ?\d+|, ?\d\)")


class Evidence:
    """The figures and the currencies that some texts hold."""

    def __init__(self, sources: Iterable[str] = ()) -> None:
        self._keys: Keys = set()
        self._currencies: set[str] = set()
        for source in sources:
            self.add(source)

    def add(self, source: str) -> None:
        source = re.sub(r"\\[nrt]", " ", source)  # A line break inside JSON would stick to the next figure.
        for figure in figures(source := in_ascii(source)):
            self._keys |= figure.offers
        lower = source.lower()
        self._keys.update(map(_joined, _SPACED.findall(source)), _BARE_ADDRESS.findall(lower))
        for tens, word in re.findall(_SPELLED, lower):
            self._keys |= {_WORDS[word], _WORDS[word] + _WORDS.get(tens, 0)}
        for name in set(re.findall(_CURRENCY, lower)):
            self._currencies |= _codes(name)

    def missing(self, text: str) -> list[str]:
        """The figures of `text` that are not held, as it writes them."""
        found: dict[str, None] = {}
        spaced = _SPACED.finditer(in_ascii(text))
        held = {at for match in spaced if _joined(match[0]) in self._keys for at in range(*match.span())}
        for figure in _claims(text):
            if not ({figure.start, figure.end - 1} <= held or any(k <= self._keys for k in figure.needs)):
                found[figure.text] = None
            elif figure.kind == "number" and (amount := self._in_another_currency(figure, text)):
                found[amount] = None
        return list(found)

    def _in_another_currency(self, figure: Figure, text: str) -> str | None:
        before = re.search(rf"(?i){_CURRENCY} ?$", text[max(figure.start - 9, 0) : figure.start])
        after = re.match(rf"(?i) ?{_CURRENCY}(?! ?\d)", text[figure.end : figure.end + 12])
        named = before or after
        if not named or not self._currencies or _codes(named[1].lower()) & self._currencies:
            return None
        return named[0] + figure.text if before else figure.text + named[0]


def _codes(name: str) -> set[str]:
    return {code for code, others in _CURRENCIES.items() if name in (code.lower(), *others.split())}


def _joined(spaced: str) -> int | str:
    bare = re.sub(r"\W", "", spaced).lower()
    return int(bare) if bare.isdigit() else bare


def _claims(text: str) -> Iterator[Figure]:
    """The figures of an answer, without its list numbers and such names as UTF-8."""
    plain = in_ascii(text)
    skipped = numbering(plain) | {at for term in _TERMS.finditer(plain) for at in range(*term.span())}
    return (figure for figure in figures(text) if figure.start not in skipped)


def unsupported_figures(text: str, sources: Iterable[str]) -> list[str]:
    """The numbers, amounts, dates, times and identifiers in `text` that no source holds, in any spelling."""
    return Evidence([sources] if isinstance(sources, str) else sources).missing(text)


def ground(answer: str, state: State, rules: Rules) -> tuple[list[str], list[str]]:
    """The answer's figures and names that are not checked facts, and those that rest on an assumption."""
    if rules.grounding == "off":
        return [], []
    has_results = any(call.outcome == "ok" for call in state.calls[state.first_call :])
    has_names = has_results and bool(unsupported_names(answer, ()))
    if not (has_names or next(_claims(answer), None)):
        return [], []
    assert state.start
    texts = [rules.instructions, state.today[:4], *state.said, *state.computed, state.conclusion or ""]
    checked, assumed, today = Evidence(texts), Evidence(), Evidence([state.start.today, state.today])
    for call in state.calls:
        kind = tool.evidence if (tool := rules.tools.get(call.name)) else "source"
        checked.add(call.reason or "")
        if call.result is None or call.outcome in ("invalid", "skipped") or kind == "none":
            continue
        result = call.result if state.memo else call.result[:RESULT_LIMIT]  # A guide reads it whole.
        inputs = (
            _CONVERSION.sub(" ", json.dumps(call.arguments, ensure_ascii=False)) if kind == "computed" else ""
        )
        if any(map(today.missing, checked.missing(inputs))):
            assumed.add(f"{inputs}\n{result}")
        else:
            checked.add(result)
        texts += [result, call.reason or ""]
    unsupported = [
        figure
        for figure in checked.missing(answer)
        if today.missing(figure) or (has_results and not _is_about_today(figure, answer, state))
    ]
    invented = set(assumed.missing(answer))
    resting = [figure for figure in unsupported if figure not in invented and not assumed.missing(figure)]
    tools = [f"{tool.name} {tool.description}" for tool in rules.specs]
    return unsupported + (unsupported_names(answer, [*texts, *tools]) if has_names else []), resting


def _is_about_today(date: str, answer: str, state: State) -> bool:
    """Whether the question or the date's own sentence says so, or the date heads results that have none."""
    sentence = next((one for one in re.split(r"(?<=[.!?])\s+(?=[A-Z])|\n", answer) if date in one), answer)
    if _TODAY.search(f"{sentence} {state.said[-1]}"):
        return True
    results = (call.result or "" for call in state.calls[state.first_call :])
    return len(sentence.partition(date)[0].split()) < 3 and not any(map(_YEAR.search, results))
