"""What the loop can be told to do next."""

from dataclasses import dataclass, field
from typing import Literal

from surefoot.core.events import Record, Status
from surefoot.core.messages import Request
from surefoot.core.run import Call

Role = Literal["main", "tool_model", "fallback"]


@dataclass(frozen=True, slots=True)
class AskModel:
    """Take one turn of a model."""

    role: Role
    request: Request


@dataclass(frozen=True, slots=True)
class RunCalls:
    """Run these calls at the same time. Only `read` calls come more than one at once."""

    calls: list[Call]


@dataclass(frozen=True, slots=True)
class Note:
    """Journal what was decided: a refused call, a nudge, a move to the fallback."""

    records: list[Record]


@dataclass(frozen=True, slots=True)
class AskPerson:
    """These calls cannot go on until a person decides."""

    calls: list[Call]
    reason: str


@dataclass(frozen=True, slots=True)
class Stop:
    """End the run."""

    status: Status
    reason: str | None = None
    answer: str | None = None
    unsupported: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    incomplete: bool = False


Action = AskModel | RunCalls | Note | AskPerson | Stop
