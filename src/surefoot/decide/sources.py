"""The lines of the user's files on which an answer rests."""

from typing import Any

from surefoot.core.state import State
from surefoot.decide.rules import Rules
from surefoot.text.passages import read_passages


def sources_of(answer: str, state: State, rules: Rules) -> list[dict[str, Any]]:
    passages = [
        passage
        for call in reversed(state.calls)
        if call.outcome == "ok" and (tool := rules.tools.get(call.name)) and tool.evidence == "passages"
        for passage in read_passages(call.result or "")[0]
    ]
    found = (one.source(quote) for quote in state.chosen("quoted") for one in passages)
    return [source for source in found if source]
