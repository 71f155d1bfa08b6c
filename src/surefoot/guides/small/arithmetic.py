"""Word problems: `calculate` does each step of the model's working, and the checklist follows."""

import re

from surefoot.core.messages import ToolCall
from surefoot.guides.small import workings
from surefoot.guides.small.meaning import spaced
from surefoot.guides.small.questions import Finding
from surefoot.guides.small.work import Stuck, Work
from surefoot.text.values import numbers_in

_UNCONFIRMED = "I could not confirm this working with a second one, so check its steps."
# A dash or a slash with no spaces around it may be part of a date or an id.
_WRITTEN_OUT = re.compile(r"(?<![\w.-])\(*\d[\d.,]*\)*(?:(?: ?[+*×÷^] ?| [-/] )\(*\d[\d.,]*\)*)+(?![\w-])")


def written_out(text: str) -> str:
    """The sum in a message that has no other figures, such as "what is 17*23"."""
    found = _WRITTEN_OUT.search(text[:300])
    return found[0].rstrip(".,") if found and not numbers_in(text.replace(found[0], "")) else ""


def work_out(work: Work, expression: str) -> Finding:
    open_checklist(work, [f"Calculate {expression}"])
    (done,) = work.run([ToolCall("calculate", {"expression": expression})])
    if done.outcome != "ok":
        raise Stuck(f"I could not work out {expression}. {done.result}")
    tick(work, 1, done.result or "")
    return Finding(done.result or "")


async def solve(work: Work) -> Finding:
    if expression := written_out(work.message):
        return work_out(work, expression)
    working, is_confirmed = await work.once("working", lambda: workings.set_out(work))
    steps = [(name, expression) for name, expression in working]
    fault = workings.fault_in(work.message, steps)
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
        is_estimate, expression = (
            _is_number(expression),
            workings.NAME.sub(lambda word: values.get(word[0], word[0]), expression),
        )
        call = ToolCall("calculate", {"expression": expression})
        if is_estimate and "assume" in work.tools:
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
    return Finding(lines[-1] if is_confirmed else f"{lines[-1]}\n\n{_UNCONFIRMED}")


def _is_number(expression: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.\d+)?", expression))


def _is_given(question: str, expression: str) -> bool:
    is_time = re.fullmatch(rf"({workings.TIMES.pattern})( [ap]m)?", expression)
    return bool(is_time) or (_is_number(expression) and numbers_in(expression)[0] in numbers_in(question))


def open_checklist(work: Work, steps: list[str]) -> None:
    if work.get("planned"):
        work.run([ToolCall("create_checklist", {"descriptions": steps})])


def tick(work: Work, index: int, notes: str) -> None:
    if work.get("planned"):
        work.run([ToolCall("mark_complete", {"index": index, "completion_notes": notes[:300]})])
