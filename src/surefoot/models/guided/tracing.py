"""Tracing each argument of a drafted call back to what the person said or a tool returned."""

import re
from dataclasses import dataclass
from typing import Any

from surefoot.core.messages import ToolCall, ToolSpec
from surefoot.models.guided.intent import changes_things
from surefoot.models.guided.schemas import properties, required
from surefoot.models.guided.words import stems, words
from surefoot.policy.grounding import Evidence

_KEYS = {"id", "ids", "uuid", "sku", "isbn", "iban", "email", "ref", "reference"}
_CODE = re.compile(r"[A-Z]{1,8}[-_#]?\d{3,}[\w-]*|\S+@\S+\.\w+")
_NUMBER = re.compile(r"\d[\d,]*\.?\d*|\.\d+")
_MOMENT = re.compile(r"\d{4}-\d\d|\d\d?:\d\d")
_TIME_WORDS = stems(
    "today tonight tomorrow yesterday now noon midnight morning afternoon evening day week weekend month "
    "year monday tuesday wednesday thursday friday saturday sunday january february march april may june "
    "july august september october november december"
)
# Words that stand for a number, beyond those that grounding knows.
_COUNTS = {
    1: "once single first annual annually yearly",
    2: "twice both pair couple double second semi square",
    3: "third triple cube",
    4: "fourth quarterly",
    5: "fifth",
    7: "week",
    10: "decade",
    12: "monthly year",
    14: "fortnight",
    24: "day",
    30: "month half",
    60: "hour minute",
    365: "daily year",
}

# How many of a smaller unit make each of these: "5 minutes" may be given as 300.
_SPANS = {
    "minute": {"seconds": 60},
    "hour": {"minutes": 60, "seconds": 3600},
    "day": {"hours": 24},
    "week": {"days": 7},
    "year": {"months": 12},
}
_SPAN = re.compile(
    rf"(?<![\d.])(\d{{1,6}}(?:\.\d{{1,3}})?)[ -]?({'|'.join(_SPANS)})", re.IGNORECASE | re.ASCII
)


def squeeze(value: Any) -> str:
    return "".join(words(str(value)))


def names_a_key(name: str) -> bool:
    """Whether a parameter's name says that it takes an identifier."""
    return bool(_KEYS.intersection(words(name)[-1:]))


def spans_in(text: str) -> list[tuple[float, str]]:
    """Each span of time that a text names, in each smaller unit."""
    return [
        (float(count) * size, smaller)
        for count, unit in _SPAN.findall(text)
        for smaller, size in _SPANS[unit.lower()].items()
    ]


class Source:
    """A text in which values are looked for."""

    def __init__(self, text: str) -> None:
        said = words(text)
        self._words = set(said)
        self._spaced = f" {' '.join(said)} "
        self._squeezed = "".join(said)
        self._stems = stems(text)
        self._figures = Evidence([text])
        self._digits = {_significant(number) for number in _NUMBER.findall(text)}
        self._spans = {size for size, _ in spans_in(text)}

    def quotes(self, value: Any) -> bool:
        """Whether the value stands in the text, give or take case and punctuation."""
        if isinstance(value, list):
            return bool(value) and all(map(self.quotes, value))
        parts = words(str(int(value) if isinstance(value, float) and value.is_integer() else value))
        if len(bare := "".join(parts)) >= 3:
            return bare in self._squeezed
        return bare in self._words or (len(parts) > 1 and f" {' '.join(parts)} " in self._spaced)

    def suggests(self, value: Any, name: str) -> bool:
        """Whether the text gives any ground for the value."""
        if isinstance(value, bool):
            return bool(stems(name) & self._stems)
        if isinstance(value, int | float):
            spelled = self._words.intersection(
                _COUNTS.get(int(abs(value)) if abs(value) < 400 else 0, "").split()
            )
            return (
                bool(spelled)
                or value in self._spans
                or _significant(repr(value)) in self._digits
                or not self._figures.missing(str(value))
            )
        if isinstance(value, dict | list):
            parts = value.values() if isinstance(value, dict) else value
            return any(self.suggests(part, name) for part in parts)
        if value is None or not squeeze(value):
            return False
        if _MOMENT.match(value):
            return (
                not self._figures.missing(value) or bool(_TIME_WORDS & self._stems) or self.quotes(value[:4])
            )
        return self.quotes(value) or bool(stems(value) & self._stems) or self._abbreviates(value)

    def _abbreviates(self, value: str) -> bool:
        return len(value) <= 4 and any(word.startswith(value.casefold()) for word in self._words)


def _significant(number: str) -> str:
    """The digits that stay when 5% becomes 0.05, or 50 mH becomes 5e-2."""
    return re.sub(r"\D", "", number.partition("e")[0]).strip("0")


@dataclass(frozen=True)
class Traced:
    """A call without the options that nobody mentioned. Each other field names a parameter, or is empty.

    Attributes:
        invented: It has an identifier, or an action has an amount, that nothing gave.
        guessed: It has some other value that nothing gave.
        misfit: It has a name where an identifier belongs.
    """

    call: ToolCall
    invented: str = ""
    guessed: str = ""
    misfit: str = ""

    @property
    def lacking(self) -> str:
        return self.invented or self.misfit or self.guessed


def trace(call: ToolCall, tool: ToolSpec, source: Source) -> Traced:
    needed, schemas = required(tool.parameters), properties(tool.parameters)
    kept: dict[str, Any] = {}
    faults: dict[str, str] = {}
    for name, value in call.object.items():
        schema = schemas.get(name, {})
        is_key = "enum" not in schema and _is_key(name, value)
        founded = source.quotes(value) if is_key else source.suggests(value, name)
        if name in schemas and name not in needed and not founded:
            continue
        kept[name] = value
        if not founded and not isinstance(value, bool) and "enum" not in schema:
            is_amount = isinstance(value, int | float) and value != 0 and changes_things(tool)
            faults.setdefault("invented" if is_key or is_amount else "guessed", name)
        elif is_key and not re.search(r"[\d@]", str(value)):
            faults.setdefault("misfit", name)
    return Traced(ToolCall(call.name, kept), **faults)


def _is_key(name: str, value: Any) -> bool:
    return names_a_key(name) or (isinstance(value, str) and bool(_CODE.fullmatch(value)))
