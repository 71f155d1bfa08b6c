"""One turn of a small model: the calls that are due, else the plan's next calls, else the answer."""

from collections.abc import Sequence
from contextlib import nullcontext

from surefoot.core.errors import ModelError
from surefoot.core.messages import Due, Reply, Request, StopReason, ToolCall, ToolSpec
from surefoot.guides.small import drafting, plan, wording
from surefoot.guides.small.meaning import Meaning, load
from surefoot.guides.small.questions import Finding
from surefoot.guides.small.records import is_prose
from surefoot.guides.small.schemas import arguments_schema, properties
from surefoot.guides.small.work import Pause, Work
from surefoot.models.base import Backend, Emit
from surefoot.models.engine import Turn, Written

_BYTES_A_TOKEN = (3.0, 1.8, 0.9)  # Prose, then denser guesses for a prompt that overflowed.
_UNCHECKED = "\n\nI could not look this up with my tools, so it is only the model's own word."
_SHORT = 300  # Characters of facts that are as good an answer as any wording of them.


def is_settled(request: Request) -> bool:
    """Whether code has given the turn's call with all its arguments, or else its answer."""
    if request.purpose == "answer" or not request.due:
        return bool(request.conclusion) and request.output is None
    tools = {tool.name: tool for tool in request.tools}
    name = next((name for name, due in request.due.items() if due.now), None)
    if name is None or tools.keys() & set(plan.CHECKLIST):  # With a checklist, the plan may come first.
        return False
    return not properties(arguments_schema(tools[name], request.due[name].arguments))


class _NoEngine:
    """For a settled turn, which may come before the model has been fetched."""

    window, continues = 0, False
    cap: int | None = None

    async def write(self, turns: Sequence[Turn], **settings: object) -> Written:
        raise AssertionError("A settled turn asks no model.")


async def take_turn(backend: Backend, request: Request, emit: Emit) -> Reply:
    is_asked = not is_settled(request)
    meaning = await load(emit) if is_asked and request.tools else Meaning(None)
    async with backend.engine() if is_asked else nullcontext(_NoEngine()) as engine:
        for density in _BYTES_A_TOKEN:
            work = Work(engine, meaning, request, emit, density)
            try:
                return await _turn(work)
            except Pause as pause:
                return work.reply(stop="tool_calls", pause=pause)
            except ModelError as error:
                if error.fault != "overflow":
                    raise
    raise ModelError(
        f"The message and the instructions do not fit the model's window of {engine.window:,} tokens. "
        "Shorten them, or set a larger context_window."
    )


async def _turn(work: Work) -> Reply:
    request, findings = work.request, []
    # Calls that this guide did not make, such as a tool model's, are reported and never made again.
    work.keep("begun", request.purpose != "answer" and bool(work.get("begun") or not request.calls))
    plans = work.get("begun") and request.tools and request.conclusion is None
    if request.purpose != "answer" and not (plans and plan.keeps_checklist(work)):
        await _make_due(work, now=True)
    if plans:
        findings = await plan.carry_through(work)
    if request.purpose != "answer":
        await _make_due(work, now=False)
    return work.reply() if request.purpose == "calls" else await _answer(work, findings)


async def _make_due(work: Work, *, now: bool) -> None:
    for name, due in work.request.due.items():
        if due.now == now and not (name in plan.CHECKLIST and work.get("planned")):
            work.keep(f"due {len(work.request.calls)}", True)
            raise Pause([ToolCall(name, {**await _arguments(work, work.tools[name], due), **due.arguments})])


async def _arguments(work: Work, tool: ToolSpec, due: Due) -> dict[str, object]:
    """Those that code has not settled."""
    schema = arguments_schema(tool, due.arguments)
    if not (parts := properties(schema)):
        return {}
    (name, part), *others = parts.items()
    if due.now and not others and part.get("type") == "string" and is_prose(name):
        # Inside a JSON string a small model writes one curt line.
        written = await work.write(
            [wording.system(work, "You are a helpful assistant."), Turn("user", due.prompt)]
        )
        return {name: written.text.strip()}
    known = wording.results(
        [call for call in work.request.calls if call.outcome == "ok"][-6:], work.room // 4
    )
    task = [due.prompt] if due.now else [work.message, known and f"Known so far:\n{known}", due.prompt]
    turns = drafting.prompt(work, "\n\n".join(filter(None, task)), [tool], due.arguments)
    return await drafting.fill(work, turns, tool.name, schema, again=True)


async def _answer(work: Work, findings: list[Finding]) -> Reply:
    request = work.request
    if request.conclusion and request.output is None:
        work.say(request.conclusion)
        return work.reply(request.conclusion)
    is_planned = work.get("begun") and request.conclusion is None
    others = [call for at, call in enumerate(request.calls) if not is_planned or work.get(f"due {at}")]
    echoes = [call for call in others if call.name in plan.CHECKLIST]
    others = [call for call in others if call not in echoes[:-1]]
    stop: StopReason = "gave_up" if work.has_failed else "end"
    has_more = any(call.outcome == "ok" for call in others) and not work.acted
    if findings and not (request.output or wording.complaints(work) or has_more):
        told = "\n\n".join(one.text for one in findings)
        if len(findings) == 1 and (one := findings[0]).facts:
            is_long = not one.values and len(one.text) > _SHORT
            written = await wording.word(work, one.facts, is_checked=not is_long)
            if is_long or wording.is_faithful(work, written.text, one.facts, one.values):
                told, stop = written.text.strip(), "length" if written.cut else stop
            else:
                work.note(
                    "refused", f"The model's wording strayed from the records: {written.text.strip()[:300]}"
                )
        if not work.streamed:
            work.say(told)
        return work.reply(told, stop)
    facts = [one.facts or one.text for one in findings if one.table or not has_more]
    written = await wording.word(work, "\n".join([*facts, wording.results(others, work.room // 2)]).strip())
    is_unchecked = work.get("unanswered") and not (has_more or request.output or facts)
    work.say(warning := _UNCHECKED * bool(is_unchecked))
    return work.reply(written.text.strip() + warning, "length" if written.cut else stop)
