"""Word problems: the model sets out the steps after worked examples, and `calculate` does each."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from surefoot.core.messages import ToolCall
from surefoot.guides.small.meaning import spaced
from surefoot.guides.small.questions import Finding
from surefoot.guides.small.work import Stuck, Work
from surefoot.models.engine import Turn
from surefoot.text.values import numbers_in

_SYSTEM = "Set out the problem as lines of name = expression. Estimate a number that is needed and not given."
_STEP = re.compile(r"^\s*([^\W\d]\w*) *= *([^=\n#]*[^=\s#])", re.MULTILINE)
_TIMES = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d\d")
_WORD = re.compile(r"(?<![\w.])[^\W\d]\w*")
_BUILT_IN = "am pm minutes hours days weeks pi sqrt round ceil floor min max"
_SHOWN, _TRIES, _MOST_TOKENS = 4, 3, 160


@cache
def _examples() -> list[list[str]]:
    text = Path(__file__).with_name("worked.txt").read_text(encoding="utf-8")
    return [block.strip().removeprefix("Q: ").split("\n", 1) for block in text.split("\n\n") if block.strip()]


def _nearest(work: Work) -> list[list[str]]:
    if not (encoder := work.meaning.encoder):
        return _examples()
    texts = [work.message, *(question for question, _ in _examples())]
    # Two problems with one story can need different workings, so the closing question counts apart.
    stories, asked = (
        encoder.vectors(texts),
        encoder.vectors([re.split(r"(?<=[.?!])\s+", text.strip())[-1] for text in texts]),
    )
    nearness = stories[1:] @ stories[0] + 0.5 * asked[1:] @ asked[0]
    return [_examples()[at] for at in (-nearness).argsort(kind="stable")]


def _fault(question: str, steps: Sequence[tuple[str, str]]) -> str:
    """Why a working cannot be right, as far as code can tell."""
    known = set(_BUILT_IN.split())
    for name, expression in steps:
        if unknown := set(_WORD.findall(expression)) - known:
            return f"it uses {min(unknown)}, which it does not work out"
        known.add(name)
    needed, used = {steps[-1][0]} if steps else set(), ""
    for name, expression in reversed(steps):
        if name in needed:
            needed, used = needed | set(_WORD.findall(expression)), f"{used}; {expression}"
    given, written = (
        {*numbers_in(_TIMES.sub(" ", text)), *_TIMES.findall(text)} for text in (question, used)
    )
    if left := [
        one
        for one in given - written
        if isinstance(one, str)
        or (one / 100 not in written and 1 - one / 100 not in written and 1 + one / 100 not in written)
    ]:
        return f"it leaves out {min(map(str, left)).rstrip('.')}"
    return "" if steps else "it has no steps"


async def solve(work: Work) -> Finding:
    async def set_out() -> list[list[str]]:
        examples, tried = _nearest(work), []
        for attempt in range(_TRIES):
            shown = [examples[0], *examples[1 + attempt * (_SHOWN - 1) :][: _SHOWN - 1]]
            pairs = [
                (Turn("user", question), Turn("assistant", steps)) for question, steps in reversed(shown)
            ]
            turns = [
                Turn("system", _SYSTEM),
                *(turn for pair in pairs for turn in pair),
                Turn("user", work.message),
            ]
            written = await work.write(turns, max_tokens=min(_MOST_TOKENS, work.max_tokens))
            tried.append([] if written.cut else _STEP.findall(written.text))
            if not _fault(work.message, tried[-1]):
                break
        return [list(step) for step in (tried[0] if _fault(work.message, tried[-1]) else tried[-1])]

    steps = [(name, expression) for name, expression in await work.once("working", set_out)]
    fault = _fault(work.message, steps)
    if fault and not fault.startswith("it leaves"):
        raise Stuck(f"I could not set this problem out: {fault}.")
    values = {name: text for name, text in steps if _is_given(work.message, text)}
    steps = [step for step in steps if step[0] not in values] or steps[-1:]
    open_checklist(
        work,
        [f"{'Estimate' if _is_number(text) else 'Calculate'} the {spaced(name)}" for name, text in steps],
    )
    lines: list[str] = []
    for index, (name, expression) in enumerate(steps, 1):
        expression = _WORD.sub(lambda word: values.get(word[0], word[0]), expression)
        call = ToolCall("calculate", {"expression": expression})
        if _is_number(expression) and "assume" in work.tools:
            call = ToolCall("assume", {"quantity": spaced(name), "value": float(expression), "unit": ""})
        (done,) = work.run([call])
        if done.outcome != "ok":
            raise Stuck(f"I could not work out the {spaced(name)}. {done.result}", "\n".join(lines))
        result = expression if _is_number(expression) else (done.result or "").rpartition(" = ")[2]
        inner = re.search(r"\((.*)\)", result)  # A time or a date comes with its plain form in brackets.
        values[name] = f"({inner[1] if inner else result.removeprefix('about ')})"
        values[name] = values[name][1:-1] if _is_number(values[name][1:-1]) else values[name]
        lines.append(f"{spaced(name).capitalize()}: {result}")
        tick(work, index, done.result or "")
    if fault:
        raise Stuck(f"I do not trust this working: {fault}.", "\n".join(f"- {line}" for line in lines))
    return Finding(lines[-1])


def _is_number(expression: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.\d+)?", expression))


def _is_given(question: str, expression: str) -> bool:
    is_time = re.fullmatch(rf"({_TIMES.pattern})( [ap]m)?", expression)
    return bool(is_time) or (_is_number(expression) and numbers_in(expression)[0] in numbers_in(question))


def open_checklist(work: Work, steps: list[str]) -> None:
    if work.get("planned"):
        work.run([ToolCall("create_checklist", {"descriptions": steps})])


def tick(work: Work, index: int, notes: str) -> None:
    if work.get("planned"):
        work.run([ToolCall("mark_complete", {"index": index, "completion_notes": notes[:300]})])
