"""What the loop can be told to do next."""

from dataclasses import dataclass, field
from typing import Any, Literal

from surefoot.core.events import Record, Status
from surefoot.core.messages import Request
from surefoot.core.run import Call

Role = Literal["main", "tool_model", "fallback"]


@dataclass
class AskModel:
    """Take one turn of a model."""

    role: Role
    request: Request


@dataclass
class RunCalls:
    """Validate the step's calls and, if none is refused, run these at once. Only reads come together."""

    calls: list[Call]


@dataclass
class RunChild:
    """Start a sub-agent's run, or take it further."""

    call: Call


@dataclass
class ScreenCalls:
    """Validate the step's calls and, if none is refused, ask their tools whether these need approval."""

    calls: list[Call]


@dataclass
class RequestApproval:
    """Validate the step's calls and, if none is refused, preview these and ask for approval."""

    calls: list[Call]


@dataclass
class ConsultTools:
    """Ask the tools what is `due` and, if nothing is and they may, whether they `conclude`."""

    may_conclude: bool


@dataclass
class CheckAnswer:
    """Put an answer to the `output` type and to `check_answer`."""

    answer: str


@dataclass
class Note:
    """Journal what was decided: a refused call, a nudge, a move to the fallback."""

    records: list[Record]


@dataclass
class AskPerson:
    """These calls cannot go on until a person decides."""

    calls: list[Call]
    reason: str


@dataclass
class Stop:
    """End the run."""

    status: Status
    reason: str | None = None
    answer: str | None = None
    unsupported: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    incomplete: bool = False
    sources: list[dict[str, Any]] = field(default_factory=list)


CallAction = RunCalls | RunChild | ScreenCalls | RequestApproval | AskPerson | Note | Stop
Action = AskModel | ConsultTools | CheckAnswer | CallAction
