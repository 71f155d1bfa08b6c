"""Calling the user's callbacks and validators. What they say is journalled, and deciding reads it there."""

import json
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from surefoot.core.errors import InputError, ToolError
from surefoot.core.events import AnswerChecked, ApprovalRequested, CallFinished, Record, ToolsConsulted
from surefoot.core.generics import Deps
from surefoot.core.run import Call, Run
from surefoot.decide.calls import finished
from surefoot.runtime.outcomes import describe, message_of
from surefoot.tools.argument_repair import parse_json
from surefoot.tools.context import Context
from surefoot.tools.tool import Tool
from surefoot.tools.validation import Invalid

if TYPE_CHECKING:
    from surefoot.tools.output import OutputType

ADVICE = "Try another way, or tell the user that it failed."
Decision = bool | str | None
OnApproval = Callable[[Call], Decision | Awaitable[Decision]]
Instructions = Callable[[Context[Deps]], str | Awaitable[str]]
BeforeCall = Callable[[Call, Context[Deps]], Decision | Awaitable[Decision]]
AfterCall = Callable[[Call, Context[Deps]], object]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class UserCode:
    tools: Mapping[str, Tool] = field(default_factory=dict)
    check_answer: Callable[[str, Run], str | None] | None
    output: "OutputType | None"
    instructions: Instructions[Any] | None
    on_approval: OnApproval | None
    before_call: BeforeCall[Any] | None
    after_call: AfterCall[Any] | None

    def consult_tools(self, run: Run, may_conclude: bool) -> ToolsConsulted:
        tools = self.tools.values()
        due = {
            tool.name: replace(due, arguments=parse_json(json.dumps(dict(due.arguments), default=str)))
            for tool in tools
            if tool.due and (due := tool.due(run))
        }
        texts = (tool.conclude(run) for tool in tools if tool.conclude and may_conclude and not due)
        return ToolsConsulted(due=due, conclusion=next((text for text in texts if text is not None), None))

    def check(self, answer: str, run: Run) -> AnswerChecked:
        output, problems = self.output.parse(answer) if self.output else (None, "")
        if problems:
            return AnswerChecked(misfit=problems)
        objection = self.check_answer and self.check_answer(answer, replace(run, output=output))
        if objection and not isinstance(objection, str):
            raise InputError(f"check_answer must return a complaint as text, or None, not {objection!r}.")
        return AnswerChecked(objection=objection or "")

    def refusal(self, call: Call) -> CallFinished | None:
        """The result of a call whose arguments its tool does not accept."""
        try:
            self.tools[call.name]._validate(call.arguments)
        except Invalid as problem:
            advice = "It was not run. Call it again with that corrected."
            return finished(call, "invalid", f"{call.name}: {problem}. {advice}")
        except Exception as error:  # A validator of the user's own, or a `$ref` that leads nowhere.
            return finished(call, "error", f"{describe(call.name, error)}\n{ADVICE}")
        return None

    def request_approval(self, call: Call, run: Run) -> Record:
        show = self.tools[call.name].preview
        try:
            preview = show(call, run) if show else None
        except ToolError as miss:
            return finished(call, "miss", message_of(miss))
        except Exception as error:
            return finished(call, "error", f"{describe(call.name, error)}\n{ADVICE}")
        return ApprovalRequested(call_id=call.id, name=call.name, arguments=call.arguments, preview=preview)
