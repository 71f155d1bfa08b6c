"""Calling the user's callbacks and validators. What they say is journalled, and deciding reads it there."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from surefoot.core.errors import InputError, ToolError
from surefoot.core.events import AnswerChecked, ApprovalRequested, CallFinished, Record, ToolsConsulted
from surefoot.core.run import Call, Run
from surefoot.core.state import State
from surefoot.decide.calls import finished
from surefoot.tools.argument_repair import parse_json
from surefoot.tools.tool import Tool
from surefoot.tools.validation import Invalid

if TYPE_CHECKING:
    from pydantic import BaseModel

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL)


@dataclass(frozen=True)
class UserCode:
    tools: Mapping[str, Tool]
    check_answer: Callable[[str, Run], str | None] | None
    output: "type[BaseModel] | None"

    def consult_tools(self, state: State, *, may_conclude: bool) -> ToolsConsulted:
        run, tools = state.view(), self.tools.values()
        due = {
            tool.name: replace(due, arguments=parse_json(json.dumps(dict(due.arguments), default=str)))
            for tool in tools
            if tool.due and (due := tool.due(run))
        }
        texts = (tool.conclude(run) for tool in tools if tool.conclude and may_conclude and not due)
        return ToolsConsulted(due=due, conclusion=next((text for text in texts if text is not None), None))

    def check(self, answer: str, state: State) -> AnswerChecked:
        if self.output and (problems := self._output_problems(answer)):
            return AnswerChecked(misfit=problems)
        objection = self.check_answer and self.check_answer(answer, state.view())
        if objection and not isinstance(objection, str):
            raise InputError(f"check_answer must return a complaint as text, or None, not {objection!r}.")
        return AnswerChecked(objection=objection or "")

    def parse_output(self, answer: str) -> Any:
        """The answer as the `output` model. Raises pydantic's `ValidationError`."""
        assert self.output
        fenced = None if answer.startswith(("{", "[")) else _FENCED.search(answer)
        return self.output.model_validate_json(fenced[1] if fenced else answer)

    def _output_problems(self, answer: str) -> str:
        from pydantic import ValidationError

        try:
            self.parse_output(answer)
        except ValidationError as error:
            named = [(".".join(map(str, e["loc"])), e["msg"]) for e in error.errors()[:5]]
            return "; ".join(f"{path}: {message}" if path else message for path, message in named)
        return ""

    def refusals(self, state: State) -> list[CallFinished]:
        """A result for each open call whose arguments its tool does not accept."""
        return [refusal for slot in state.open_slots if (refusal := self._refusal(slot.call))]

    def _refusal(self, call: Call) -> CallFinished | None:
        try:
            self.tools[call.name]._validate(call.arguments)
        except Invalid as problem:
            advice = "It was not run. Call it again with that corrected."
            return finished(call, "invalid", f"{call.name}: {problem}. {advice}")
        except Exception as error:  # A validator of the user's own, or a `$ref` that leads nowhere.
            return finished(call, "error", crash_report(call.name, error))
        return None

    def request_approval(self, call: Call, state: State) -> Record:
        show = self.tools[call.name].preview
        try:
            preview = show(call, state.view()) if show else None
        except ToolError as miss:
            return finished(call, "miss", str(miss))
        except Exception as error:
            return finished(call, "error", crash_report(call.name, error))
        return ApprovalRequested(call_id=call.id, name=call.name, arguments=call.arguments, preview=preview)


def crash_report(name: str, error: BaseException) -> str:
    while isinstance(error, ExceptionGroup):  # A task group's own message says nothing.
        error = error.exceptions[0]
    advice = "Try another way, or tell the user that it failed."
    return f"{name} failed with {type(error).__name__}: {error}\n{advice}"
