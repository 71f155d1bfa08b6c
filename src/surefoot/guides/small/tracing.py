"""Where an argument came from: the person's words, or the model's imagination."""

import re
from decimal import Decimal
from typing import Any, Literal

from surefoot.guides.small.filters import SAME
from surefoot.guides.small.meaning import STRONG, Meaning
from surefoot.guides.small.records import is_key
from surefoot.guides.small.schemas import Schema, choices, without_null
from surefoot.guides.small.tagger import WORD
from surefoot.text.evidence import unsupported_figures
from surefoot.text.values import moment, numbers_in, period, quotes, words

Basis = Literal["quoted", "implied", "invented"]
_RANKS: tuple[Basis, ...] = ("invented", "implied", "quoted")


def basis(meaning: Meaning, text: str, name: str, value: Any, schema: Schema) -> Basis:
    """`quoted` stands in the text, in some spelling or language. `implied` has only some ground there."""
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else [(name, item) for item in value]
        inner = without_null(schema).get("items")
        found = [
            basis(meaning, text, key, item, inner if isinstance(inner, dict) else {}) for key, item in parts
        ]
        return (
            min(found, key=_RANKS.index)
            if "invented" not in found and found
            else "implied"
            if set(found) - {"invented"}
            else "invented"
        )
    if isinstance(value, bool):
        return "quoted" if mention(meaning, text, name)[1] >= SAME else "invented"
    if value is None or value == "":
        return "invented"
    if quotes(text, value):
        return "quoted"
    if isinstance(value, int | float):
        if not unsupported_figures(str(value), [text]) or (
            abs(value) <= 100 and _is_spelled(meaning, text, value)
        ):
            return "quoted"
        scaled = {_digits(number * size) for number in numbers_in(text) for size in (1, 6, 7, 12, 24, 36)}
        return "implied" if _digits(Decimal(str(value))) in scaled and not is_key(name) else "invented"
    if day := moment(value):
        said = {one.lstrip("?") for one in map(period, phrases(text, 5)) if one and len(one) > 4}
        is_said = all(
            any(part[:10].endswith(one) or part.startswith(one) for one in said) for part in day.split()
        )
        return "quoted" if is_said else "implied"
    if is_key(name) and re.search(r"\d", value) and not choices(schema):
        return "quoted" if "".join(words(value)) in "".join(words(text)) else "invented"
    near = mention(meaning, text, value)[1]
    if choices(schema) and near >= SAME:
        return "quoted"
    shared = any(len(word) > 2 and word in words(text) for word in words(value))
    return "implied" if (shared or near >= STRONG) and not re.search(r"@|\d{3}", value) else "invented"


def mention(meaning: Meaning, text: str, label: str) -> tuple[str, float]:
    """The phrase of a text that is nearest to a label."""
    meaning.prepare(found := phrases(text, 2))
    return max(
        ((phrase, meaning.near(phrase, label, whole=True)) for phrase in found),
        key=lambda pair: pair[1],
        default=("", 0),
    )


def phrases(text: str, longest: int) -> list[str]:
    said = [word for word in WORD.findall(text[:2000]) if words(word)][:80]
    return [
        " ".join(said[at : at + size]) for size in range(1, longest + 1) for at in range(len(said) - size + 1)
    ]


def _is_spelled(meaning: Meaning, text: str, value: float) -> bool:
    return value == int(value) and any(
        meaning.number(word) == value for word in phrases(text, 1) if word.isalpha()
    )


def _digits(number: Decimal) -> str:
    """The digits that stay when 5% becomes 0.05."""
    return "".join(map(str, number.as_tuple().digits)).strip("0")
