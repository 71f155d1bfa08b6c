"""Does an answer hold a phrase, and does an argument fit what was expected?

This shares nothing with the agent's own grounding check, so that a change to the agent cannot move the marks.
"""

import re
import unicodedata
from decimal import Decimal
from typing import Any

_DIGITS = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?"
_NUMBER = re.compile(rf"(?:(?<![\w.])(?<!\d:)|(?<=\b[A-Z]{{3}}))(?>{_DIGITS})(?![.:]\d)")
_SMALL_NUMBERS = re.findall(
    r"\w+",
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty",
)
_MONTHS = re.findall(
    r"\w+", "january february march april may june july august september october november december"
)
_TYPOGRAPHY = str.maketrans("’‘“”‑‐−", "''\"\"---", "*`")


def check_pattern(pattern: Any) -> None:
    """Raise `ValueError` for a regular expression, at any depth, that does not compile."""
    if isinstance(pattern, dict | list):
        for inner in pattern.values() if isinstance(pattern, dict) else pattern:
            check_pattern(inner)
    elif expression := _expression(pattern):
        try:
            re.compile(expression)
        except re.error as error:
            raise ValueError(f"{pattern} is not a regular expression: {error}. Correct it.") from None


def find(phrase: str, answer: str) -> str | None:
    """The words of the answer that match the phrase, if any do."""
    text = _plain(answer)
    if re.fullmatch(_DIGITS, phrase):
        return _find_number(_value(phrase), text)
    expression = _expression(phrase) or _date(phrase) or _time(phrase) or _words(phrase)
    found = re.search(expression, text, re.IGNORECASE)
    return found[0] if found else None


def fits(expected: Any, actual: Any) -> bool:
    """Whether an argument is as expected. An object may have further keys, and a list any order."""
    if isinstance(expected, dict):
        if expected.keys() == {"any"} and isinstance(expected["any"], list):
            return any(fits(option, actual) for option in expected["any"])
        return isinstance(actual, dict) and all(
            fits(value, actual.get(key)) for key, value in expected.items()
        )
    if isinstance(expected, list):
        same_length = isinstance(actual, list) and len(actual) == len(expected)
        return same_length and all(any(fits(item, other) for other in actual) for item in expected)
    if expression := _expression(expected):
        return actual is not None and bool(re.search(expression, str(actual), re.IGNORECASE))
    if actual is not None and (isinstance(expected, str) or isinstance(actual, str)):
        return _plain(str(expected)).casefold() == _plain(str(actual)).casefold()
    return bool(expected == actual) and isinstance(expected, bool) == isinstance(actual, bool)


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).split())


def _expression(pattern: Any) -> str | None:
    found = re.fullmatch("/(.+)/", pattern, re.DOTALL) if isinstance(pattern, str) else None
    return found[1] if found else None


def _value(digits: str) -> Decimal:
    return Decimal(digits.replace(",", ""))


def _find_number(value: Decimal, text: str) -> str | None:
    for found in _NUMBER.finditer(text):
        if _value(found[0]) == value:
            return found[0]
    if value < len(_SMALL_NUMBERS) and value == int(value):
        word = re.search(rf"(?<!ty-)\b{_SMALL_NUMBERS[int(value)]}\b(?!-)", text, re.IGNORECASE)
        return word[0] if word else None
    return None


def _date(phrase: str) -> str | None:
    found = re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)", phrase)
    if not found:
        return None
    name = _MONTHS[int(found[2]) - 1]
    month, day = rf"(?:{name}|{name[:4]}|{name[:3]})\b", rf"0?{int(found[3])}(?:st|nd|rd|th)?\b"
    no_other_year = rf"(?!\.?,? (?!{found[1]})\d{{4}}\b)"
    return rf"\b{phrase}(?!\d)|\b(?:{day} (?:of )?{month}|{month}\.? (?:the )?{day}){no_other_year}"


def _time(phrase: str) -> str | None:
    found = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", phrase)
    if not found:
        return None
    hour, minute = int(found[1]), found[2]
    half, other = "pa" if hour >= 12 else "ap"
    minutes = f"(?:[:.]{minute})" + "?" * (minute == "00")
    twelve_hour = rf"0?{hour % 12 or 12}{minutes} ?{half}\.?m\b"
    return rf"(?<![\d:])(?:0?{hour}:{minute}(?!\d| ?{other}\.?m\b)|{twelve_hour})"


def _words(phrase: str) -> str:
    words = _plain(phrase)
    # Scripts that are written without spaces have no word boundaries to ask for.
    first, last = (letter.isalnum() and letter < "\u0530" for letter in (words[:1], words[-1:]))
    start = r"(?<![^\W_])(?<!\d\.)" + "v?" * words[0].isdigit() if first else ""
    whole = last and not phrase.endswith("*")
    return start + re.escape(words) + (r"(?![^\W_]|\.\d)" if whole else "")
