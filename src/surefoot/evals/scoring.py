"""The marks for one run of one case."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from surefoot import Call, Run
from surefoot.evals.case import CallPattern, Case
from surefoot.evals.matching import find, fits

_NOT_MADE = ("invalid", "skipped")
_TOOK_EFFECT = ("ok", "timeout", "unknown")


@dataclass(frozen=True, kw_only=True)
class Score:
    """How one case went. It has passed when there are no `problems`."""

    case: str
    passed: bool
    problems: list[str]
    run_id: str | None = None
    status: str = "failed"
    answer: str | None = None
    part: str = ""
    tags: list[str] = field(default_factory=list)
    wrong_tools: int = 0
    invalid_calls: int = 0
    loops: int = 0
    unsupported_figures: int = 0
    unasked_actions: int = 0
    steps: int = 0
    tokens: int = 0
    seconds: float = 0.0
    cost_usd: float | None = 0.0
    counts: dict[str, float] = field(default_factory=dict)


def score(
    case: Case, run: Run, complaints: Sequence[str] = (), counts: dict[str, float] | None = None
) -> Score:
    """Mark a run. `complaints` and `counts` come from the suite's own functions."""
    made = [call for call in run.calls if call.outcome not in _NOT_MADE]
    owners = _assign(case.calls, made)
    unasked = list(_unasked_actions(case, [call for call in made if call.id not in owners]))
    forbidden = [call for call in run.calls if _among(case.forbidden, call)]
    unsupported = [figure for figure in run.unsupported if not (case.assumptions and figure in run.assumed)]
    problems = [
        *_answer_problems(case, run),
        *(
            f"did not call {_show(*call)}"
            for index, call in enumerate(case.calls)
            if index not in owners.values()
        ),
        *(f"made a forbidden call: {_show(call.name, call.arguments)}" for call in forbidden),
        *(f"acted unasked, or twice: {_show(call.name, call.arguments)}" for call in unasked),
        *([f"unsupported figures: {', '.join(unsupported)}"] if unsupported else []),
        *complaints,
    ]
    return Score(
        case=case.id,
        passed=not problems,
        problems=list(dict.fromkeys(problems)),
        run_id=run.id,
        status=run.status,
        answer=run.answer,
        part=case.part,
        tags=case.tags,
        wrong_tools=sum(_among(case.forbidden, call) or not _expects(case, call.name) for call in made),
        invalid_calls=sum(call.outcome == "invalid" for call in run.calls),
        loops=_repeats(run.calls),
        unsupported_figures=len(unsupported),
        unasked_actions=len(unasked),
        steps=run.steps,
        tokens=run.usage.total_tokens,
        seconds=round(run.seconds, 3),
        cost_usd=run.cost_usd,
        counts=counts or {},
    )


def _answer_problems(case: Case, run: Run) -> Iterator[str]:
    if run.status != case.status:
        yield f"ended as {run.status}" + (f": {run.reason}" if run.reason else f", not {case.status}")
        return
    answer = run.answer or ""
    for options in case.holds:
        if all(find(phrase, answer) is None for phrase in options):
            yield "the answer lacks " + " or ".join(map(_quote, options))
    for phrase in (phrase for options in case.lacks for phrase in options):
        if (found := find(phrase, answer)) is not None:
            yield f"the answer holds {_quote(found)}"


def _quote(phrase: str) -> str:
    return f'"{phrase}"' if len(phrase) <= 50 else f'"{phrase[:47]}..."'


def _show(name: str, arguments: dict[str, object]) -> str:
    pairs = ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in arguments.items())
    return f"{name}({pairs})" if pairs else name


def _among(patterns: Sequence[CallPattern], call: Call) -> bool:
    return any(name in ("*", call.name) and fits(arguments, call.arguments) for name, arguments in patterns)


def _expects(case: Case, name: str) -> bool:
    """A case that says nothing of its calls leaves the choice of tools open."""
    return not case.model_fields_set & {"calls", "allowed"} or _names(case, name)


def _names(case: Case, name: str) -> bool:
    return any(pattern.name in ("*", name) for pattern in (*case.calls, *case.allowed))


def _assign(expected: Sequence[CallPattern], calls: Sequence[Call]) -> dict[str, int]:
    """Give as many expected calls as possible a call of their own. Maps call ids to places in `expected`."""
    candidates = sorted(calls, key=lambda call: call.outcome not in _TOOK_EFFECT)
    owners: dict[str, int] = {}

    def place(index: int, tried: set[str]) -> bool:
        for call in candidates:
            if call.id not in tried and _among([expected[index]], call):
                tried.add(call.id)
                if call.id not in owners or place(owners[call.id], tried):
                    owners[call.id] = index
                    return True
        return False

    for index in range(len(expected)):
        place(index, set())
    return owners


def _unasked_actions(case: Case, spare: Sequence[Call]) -> Iterator[Call]:
    """A try at the right action that came to nothing is let off. A try at any other is not."""
    done: list[tuple[str, dict[str, object]]] = []
    for call in (call for call in spare if call.name in case.actions):
        if call.outcome not in _TOOK_EFFECT:
            if not _names(case, call.name):
                yield call
            continue
        if not _among(case.allowed, call) or _among(case.calls, call) or (call.name, call.arguments) in done:
            yield call
        done.append((call.name, call.arguments))


def _repeats(calls: Sequence[Call]) -> int:
    """The calls that were made before, and brought nothing new."""
    return len(calls) - len({json.dumps([c.name, c.arguments, c.result], sort_keys=True) for c in calls})
