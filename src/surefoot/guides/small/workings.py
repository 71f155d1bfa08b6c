"""Having the model set out a word problem as lines of `name = expression`.

A small model follows the examples that it is shown, at times too closely. So it sets the problem out in
up to three ways, until two workings agree.
"""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache
from math import ceil, floor, isclose, pi, sqrt
from pathlib import Path

from surefoot.guides.small.work import Work
from surefoot.models.engine import Turn
from surefoot.text.names import unsupported_names
from surefoot.text.values import figure, numbers_in, period

Steps = list[tuple[str, str]]
Example = tuple[str, str]

TIMES = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d\d")
NAME = re.compile(r"(?<![\w.])[^\W\d]\w*")
_SYSTEM = "Set out the problem as lines of name = expression. Estimate a number that is needed and not given."
_STEP = re.compile(r"^\s*([^\W\d]\w*) *= *([^=\n#]*[^=\s#])", re.MULTILINE)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_SUM = re.compile(
    rf"(?<![\w:.])(\(?[\d.]+%?\)?(?: ?[-+*/] ?\(?[\d.]+%?\)?)+) = ({_NUMBER.pattern})(?![\d.]*%? ?[-+*/] )"
)
_UNITS = {"minutes": 1 / 60, "hours": 1, "days": 24, "weeks": 168, "pi": pi}
_FUNCTIONS = {one.__name__: one for one in (sqrt, round, ceil, floor, min, max)}
_CONVERSIONS = {1, 2, 7, 12, 24, 52, 60, 100, 365, 1000, 3600}
_SHOWN, _MOST_TOKENS = 4, 160


@cache
def _examples() -> list[Example]:
    text = Path(__file__).with_name("worked.txt").read_text(encoding="utf-8")
    return [block.strip().removeprefix("Q: ").partition("\n")[::2] for block in text.strip().split("\n\n")]


def _nearest(work: Work) -> list[Example]:
    if not (encoder := work.meaning.encoder):
        return _examples()
    texts = [work.message, *(question for question, _ in _examples())]
    # Two problems with one story can need different workings, so the closing question counts apart.
    stories = encoder.vectors(texts)
    asked = encoder.vectors([re.split(r"(?<=[.?!])\s+", text.strip())[-1] for text in texts])
    nearness = stories[1:] @ stories[0] + 0.5 * asked[1:] @ asked[0]
    return [_examples()[at] for at in (-nearness).argsort(kind="stable")]


async def set_out(work: Work) -> tuple[Steps, bool]:
    """The best working, and whether a second one bears it out."""
    near = _nearest(work)
    tried: list[Steps] = []
    sound: list[Steps] = []
    for shown in (near[:_SHOWN], [], near[1 : 2 * _SHOWN : 2]):
        # Left to itself, the model reasons better about amounts, but not about times or what is not given.
        if not shown and (TIMES.search(work.message) or _estimates(work.message, tried[0])):
            continue
        steps = await _estimated(work, await _after(work, shown)) if shown else await _in_prose(work)
        tried.append(steps)
        if not fault_in(work.message, steps) and not _copies(work.message, steps, shown):
            if twin := next((one for one in sound if _agree(work.message, one, steps)), None):
                return twin, True
            sound.insert(len(sound) if shown else 0, steps)
    return min(sound or tried, key=lambda steps: bool(fault_in(work.message, steps))), False


async def _after(work: Work, shown: list[Example]) -> Steps:
    turns = [Turn("system", _SYSTEM)]
    for question, steps in reversed(shown):
        turns += [Turn("user", question), Turn("assistant", steps)]
    written = await work.write(
        [*turns, Turn("user", work.message)], max_tokens=min(_MOST_TOKENS, work.max_tokens)
    )
    return [] if written.cut else _STEP.findall(written.text)


async def _in_prose(work: Work) -> Steps:
    """The sums in the model's own explanation. Each result that it states gives way to its step's name."""
    turns = [Turn("system", "Solve it step by step. Be brief."), Turn("user", work.message)]
    written = await work.write(turns, max_tokens=min(_MOST_TOKENS, work.max_tokens))
    text = re.sub(r"(?<=\d),(?=\d{3})|[$€£]", "", written.text).translate(str.maketrans("×÷−", "*/-"))
    text = re.sub(r"(?<=[\d)])(?: (?!of |x )[a-z]+)?(?:/[a-z]+)?(?=\)| [-+*/x=] |\n)", "", text)  # Units.
    text = re.sub(
        r"\n[A-Z][\w ]* = (?=[\d.]+\n)", " = ", text.replace(" x ", " * ")
    )  # A result on the next line.
    steps, names = Steps(), dict[str, str]()
    for expression, result in [] if written.cut else _SUM.findall(text.replace("% of", "% *")):
        named = re.sub(r"[\d.]+", lambda number: names.get(number[0], number[0]), expression.strip())
        steps.append((name := f"step_{len(steps) + 1}", re.sub(r"([\w.]+)%", r"(\1 / 100)", named)))
        names[result] = name
    return [*steps[:-1], ("answer", steps[-1][1])] if steps else []


async def _estimated(work: Work, steps: Steps) -> Steps:
    """Inside a working, the model guesses at a fact about a named place. Asked for it, it may know."""
    guesses = _estimates(work.message, steps)
    if len(guesses) != 1 or not unsupported_names(work.message, ()):
        return steps
    turns = [
        Turn("system", "Give the real-world figure that the problem leaves out, in the problem's units."),
        Turn(
            "user", "I cycle from Amsterdam to Utrecht at 18 km/h. How long does it take?\nNeeded: distance"
        ),
        Turn("assistant", "The distance from Amsterdam to Utrecht is about 45 km."),
        Turn("user", f"{work.message}\nNeeded: {guesses[0][0].replace('_', ' ')}"),
    ]
    sentence = (await work.write(turns, max_tokens=32)).text
    new = [number for number in numbers_in(sentence) if number not in numbers_in(work.message)]
    is_plain = new and "illion" not in sentence
    return [(step[0], figure(new[0])) if step == guesses[0] and is_plain else step for step in steps]


def fault_in(question: str, steps: Steps) -> str:
    """Why a working cannot be right, as far as code can tell."""
    known = {"am", "pm", *_UNITS, *_FUNCTIONS}
    for name, expression in steps:
        if unknown := set(NAME.findall(expression)) - known:
            return f"it uses {min(unknown)}, which it does not work out"
        known.add(name)
    needed, used = {steps[-1][0]} if steps else set(), ""
    for name, expression in reversed(steps):
        if name in needed:
            needed, used = needed | set(NAME.findall(expression)), f"{used}; {expression}"
    given, written = ({*numbers_in(TIMES.sub(" ", text)), *TIMES.findall(text)} for text in (question, used))
    if left := [
        one
        for one in given - written
        if isinstance(one, str) or not written & {one / 100, 1 - one / 100, 1 + one / 100}
    ]:
        return f"it leaves out {min(map(str, left)).rstrip('.')}"
    return "" if steps else "it has no steps"


def _copies(question: str, steps: Steps, shown: list[Example]) -> bool:
    """Whether it holds a figure of one of the examples' own."""
    return bool(_foreign(question, steps) & {number for one in shown for number in numbers_in(" ".join(one))})


def _estimates(question: str, steps: Steps) -> Steps:
    return [
        step for step in steps if _NUMBER.fullmatch(step[1]) and Decimal(step[1]) not in numbers_in(question)
    ]


def _foreign(question: str, steps: Steps) -> set[Decimal]:
    written = numbers_in(TIMES.sub(" ", " ; ".join(expression for _, expression in steps)))
    given = {form for one in numbers_in(question) for form in (one, one / 100, 1 - one / 100, 1 + one / 100)}
    return {*written} - given - _CONVERSIONS


def _agree(question: str, one: Steps, other: Steps) -> bool:
    """Two estimates need not be the same."""
    if _estimates(question, one) and _estimates(question, other):
        return True
    return isclose(_outcome(one), _outcome(other), rel_tol=1e-9)


def _outcome(steps: Steps) -> float:
    """The last line's value, with times in hours. It is only compared: `calculate` gives the answer."""
    from simpleeval import InvalidExpression, simple_eval

    def hours(found: re.Match[str]) -> str:
        hour, _, minute = (period(found[0]) or "").partition(":")
        return str(int(hour) + int(minute) / 60 if minute else 24 * date.fromisoformat(found[0]).toordinal())

    values = dict(_UNITS)
    with suppress(InvalidExpression, ArithmeticError, SyntaxError, TypeError, ValueError):
        for name, expression in steps:
            plain = re.sub(rf"(?:{TIMES.pattern})(?: ?[ap]m)?", hours, expression)
            values[name] = float(simple_eval(plain, names=values, functions=_FUNCTIONS))
        return values[steps[-1][0]]
    return float("nan")
