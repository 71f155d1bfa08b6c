"""Results as lines of a prompt."""

import re
from collections.abc import Sequence
from datetime import date

from surefoot.core.messages import Result
from surefoot.models.guided.outcomes import cause_of, has_failed
from surefoot.models.guided.tracing import names_a_key
from surefoot.models.guided.words import words

_DAY = re.compile(r"(?<![\w/-])\d{4}-\d\d-\d\d(?![\w/-]|\.\w)")
_SHORTEST_LINE = 160
_LONGEST_ARGUMENT = 100


def size(text: str) -> int:
    """Bytes follow tokens more closely than characters do, across scripts."""
    return len(text.encode(errors="replace"))


def clip(text: str, room: int) -> str:
    if size(text) <= room:
        return text
    return text.encode(errors="replace")[:room].decode(errors="ignore") + " [cut]"


def recap(results: Sequence[Result], room: int, longest: int) -> str:
    """The newest results that fit. Short ones stay whole, and long ones share the rest of the room."""
    results = results[-max(room // _SHORTEST_LINE, 1) :]
    lines = [_line(result, results) for result in results]
    for place, length in enumerate(sorted(map(size, lines))):
        if length > (share := room // (len(lines) - place)):
            longest = min(longest, share)
            break
        room -= length
    return "\n".join(clip(line, max(longest, _SHORTEST_LINE)) for line in lines)


def spell_dates(text: str) -> str:
    """A small model that turns 2026-11-21 into words often takes the wrong month."""

    def spell(found: re.Match[str]) -> str:
        try:
            day = date.fromisoformat(found[0])
        except ValueError:
            return found[0]
        return f"{day:%B} {day.day}, {day.year}"

    return _DAY.sub(spell, text)


def heading(result: Result, others: Sequence[Result] = ()) -> str:
    """A call in words: a small model echoes anything that looks like code."""
    shown = ", ".join(_argument(name, value, others) for name, value in result.call.object.items())
    return " ".join(words(result.call.name)).capitalize() + (f" ({shown})" if shown else "")


def _line(result: Result, others: Sequence[Result]) -> str:
    if not has_failed(result):
        return f"{heading(result, others)}: {result.text}"
    cause = result.text if result.outcome == "invalid" else cause_of(result)
    return f"{heading(result, others)} FAILED: {cause}"


def _argument(name: str, value: object, others: Sequence[Result]) -> str:
    """A value, with the part that it played in the result that it came from: `the parent, F-2`."""
    text = clip(str(value), _LONGEST_ARGUMENT)
    field = re.compile(rf'"(\w+)": "?{re.escape(text)}["}},]')
    for key in filter(names_a_key, (key for result in others for key in field.findall(result.text))):
        if role := [word for word in words(key)[:-1] if word not in words(name)]:
            return f"the {' '.join(role)}, {text}"
    return text
