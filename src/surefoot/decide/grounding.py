"""Grounding: looking for each figure and name of an answer in what the model was given."""

import json
import re

from surefoot.core.history import RESULT_LIMIT
from surefoot.core.state import State
from surefoot.decide.doubts import has_doubts, undoubted, without
from surefoot.decide.rules import Rules
from surefoot.text.evidence import Evidence, claims
from surefoot.text.names import unsupported_names
from surefoot.text.passages import evidence_in, without_places
from surefoot.text.patterns import lazy

_TODAY = lazy(r"(?i)\b(?:today|tonight|now|current(?:ly)?|as of|hoy|heute|aujourd.hui|oggi|hoje|vandaag)\b")
_YEAR = lazy(r"\b(?:19|20)\d\d\b")
_FACTOR = "(?:2|7|12|24|60|100|365|1000|3600)"
_CONVERSION = lazy(rf"[*/] ?{_FACTOR}(?![\d.])|(?<![\d.]){_FACTOR} ?\*(?= ?\()|\*\* ?\d+|, ?\d\)")


def ground(answer: str, state: State, rules: Rules) -> tuple[list[str], list[str]]:
    """The answer's figures and names that are not checked facts, and those that rest on an assumption."""
    if rules.grounding == "off":
        return [], []
    has_results = any(call.outcome == "ok" for call in state.calls[state.first_call :])
    has_names = has_results and bool(unsupported_names(answer, ()))
    if not (has_names or next(claims(answer), None)):
        return [], []
    assert state.start
    said = [*state.earlier_said, *(without(text, state.start.doubts) for text in state.said)]
    texts = [rules.instructions, state.today[:4], *said, *_computed(state), state.conclusion or ""]
    checked, assumed, today = Evidence(texts), Evidence(), Evidence([state.start.today, state.today])
    for call in (*state.earlier_calls, *state.calls):
        kind = tool.evidence if (tool := rules.tools.get(call.name)) else "source"
        checked.add(call.reason or "")
        if call.result is None or call.outcome in ("invalid", "skipped") or kind == "none":
            continue
        seen = None if state.memo else state.shown.get(call.id, RESULT_LIMIT)  # A guide reads it whole.
        result = undoubted(call.result[:seen])
        if kind == "passages":
            result, answer = evidence_in(result), without_places(answer, result)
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
    return unsupported + (unsupported_names(answer, [*tools, *texts]) if has_names else []), resting


def _computed(state: State) -> list[str]:
    """What a guide has worked out, unless it may have started from a figure that another model made up."""
    assert state.start
    results = (call.result or "" for call in state.calls)
    return [] if not state.computed or state.start.doubts or any(map(has_doubts, results)) else state.computed


def _is_about_today(date: str, answer: str, state: State) -> bool:
    """Whether the question or the date's own sentence says so, or the date heads results that have none."""
    sentence = next((one for one in re.split(r"(?<=[.!?])\s+(?=[A-Z])|\n", answer) if date in one), answer)
    if _TODAY.search(f"{sentence} {state.said[-1]}"):
        return True
    results = (call.result or "" for call in state.calls[state.first_call :])
    return len(sentence.partition(date)[0].split()) < 3 and not any(map(_YEAR.search, results))
