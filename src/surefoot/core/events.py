"""What happens in a run. A `Record` goes into the journal; the other events are only streamed."""

import time
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from surefoot.core.messages import (
    Choice,
    Due,
    Effect,
    NudgeKind,
    Opaque,
    Outcome,
    StopReason,
    ToolCall,
    Usage,
)

FORMAT = 1
# Most records have none of these, and leave them out.
_SPARSE = frozenset(
    ("choices", "memo", "blanked", "sources", "files", "history", "parent", "doubts", "child", "by", "shown")
)
_SCALARS = frozenset((str, int, float, bool, type(None)))
Status = Literal["answered", "limit", "waiting", "failed", "running", "interrupted"]


def plain(value: Any) -> Any:
    """Turn our dataclasses, and tuples of them, into JSON values."""
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if names := getattr(value, "__dataclass_fields__", None):
        return {name: plain(getattr(value, name)) for name in names}
    return value


@dataclass(kw_only=True, repr=False, eq=False)
class Event:
    """Something that happened in a run. `type` names the kind, and `at` is the Unix time."""

    type: str
    at: float = field(default_factory=lambda: round(time.time(), 3))

    def to_dict(self) -> dict[str, Any]:
        """The event as JSON values."""
        return {
            name: value if type(value) in _SCALARS else plain(value)
            for name, value in vars(self).items()
            if value or name not in _SPARSE
        }

    # Every kind shares these two: generating them for each would slow every start.
    def __repr__(self) -> str:
        return f"{type(self).__qualname__}({', '.join(f'{k}={v!r}' for k, v in self._values().items())})"

    def __eq__(self, other: object) -> bool:
        return self._values() == other._values() if type(other) is type(self) else NotImplemented

    def _values(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}


@dataclass(kw_only=True, repr=False, eq=False)
class ModelAsked(Event):
    """A request has gone out. It voids the text streamed for an earlier try."""

    type: str = "model_asked"
    step: int
    model: str


@dataclass(kw_only=True, repr=False, eq=False)
class TextDelta(Event):
    """A piece of the reply that is being written."""

    type: str = "text_delta"
    text: str


@dataclass(kw_only=True, repr=False, eq=False)
class PartialOutput(Event):
    """The answer so far, as JSON values. It is not validated, and its last text may be unfinished."""

    type: str = "partial_output"
    value: Any


@dataclass(kw_only=True, repr=False, eq=False)
class ChildEvent(Event):
    """Something that happened in the run of a sub-agent, whose own journal has it."""

    type: str = "child_event"
    call_id: str
    child: str
    event: Event

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"event": self.event.to_dict()}


@dataclass(kw_only=True, repr=False, eq=False)
class Notice(Event):
    """One line for the person: a retry, a model that was passed over."""

    type: str = "notice"
    text: str


@dataclass(kw_only=True, repr=False, eq=False)
class Progress(Event):
    """A wait that is not a request, such as a download. `done` and `total` are bytes, where known."""

    type: str = "progress"
    text: str
    done: int = 0
    total: int | None = None


@dataclass(kw_only=True, repr=False, eq=False)
class Record(Event):
    """An event that the journal keeps."""


@dataclass(kw_only=True, repr=False, eq=False)
class RunStarted(Record):
    """The first line of a journal."""

    type: str = "run_started"
    format: int = FORMAT
    run_id: str
    question: str
    today: str
    instructions: str
    model: str
    setup: str = ""  # A checksum of the instructions and tools: signed thinking is bound to them.
    meta: dict[str, Any] = field(default_factory=dict)
    files: list[dict[str, Any]] = field(default_factory=list)
    history: list[dict[str, Any]] = field(default_factory=list)
    parent: dict[str, str] | None = None  # The `run_id` and `call_id` that a sub-agent works for.
    doubts: list[str] = field(default_factory=list)  # What that run had no source for in the question.


@dataclass(kw_only=True, repr=False, eq=False)
class RunResumed(Record):
    """The run goes on, perhaps with a further message from the person."""

    type: str = "run_resumed"
    run_id: str
    today: str
    setup: str = ""
    message: str | None = None
    message_id: str | None = None
    files: list[dict[str, Any]] = field(default_factory=list)
    instructions: str | None = None  # What an `instructions` function gave.

    def to_dict(self) -> dict[str, Any]:
        return {k: v for k, v in super().to_dict().items() if k != "instructions" or v is not None}


@dataclass(kw_only=True, repr=False, eq=False)
class ModelReplied(Record):
    """One turn of a model. A `handed_over` turn is paid for, but the main model answers in its place."""

    type: str = "model_replied"
    step: int
    model: str
    text: str
    calls: tuple[ToolCall, ...]
    stop_reason: StopReason
    usage: Usage
    cost_usd: float | None
    seconds: float
    opaque: Opaque | None = None
    handed_over: bool = False
    choices: tuple[Choice, ...] = ()
    memo: dict[str, Any] = field(default_factory=dict)  # What a guide needs to take up its plan again.


@dataclass(kw_only=True, repr=False, eq=False)
class Nudged(Record):
    """The last reply was not accepted, and the model is told why."""

    type: str = "nudged"
    kind: NudgeKind
    text: str


@dataclass(kw_only=True, repr=False, eq=False)
class Escalated(Record):
    """The run moves to the fallback model for good."""

    type: str = "escalated"
    model: str
    reason: str


@dataclass(kw_only=True, repr=False, eq=False)
class Trimmed(Record):
    """Results were shortened for the model, and whole messages left out."""

    type: str = "trimmed"
    shortened: dict[str, int]  # The characters that are kept of each call's result.
    dropped: list[int]  # Positions in the history as it stood.


@dataclass(kw_only=True, repr=False, eq=False)
class ApprovalRequested(Record):
    """A call waits for a yes to these arguments."""

    type: str = "approval_requested"
    call_id: str
    name: str
    arguments: dict[str, Any]
    preview: str | None = None


@dataclass(kw_only=True, repr=False, eq=False)
class Decided(Record):
    """A person approved or denied a call."""

    type: str = "decided"
    call_id: str
    approved: bool
    reason: str | None = None
    by: str | None = None


@dataclass(kw_only=True, repr=False, eq=False)
class CallStarted(Record):
    """The intent to run a call. Unless the effect is `read`, it is on disk before the tool starts."""

    type: str = "call_started"
    call_id: str
    name: str
    arguments: dict[str, Any]
    effect: Effect
    child: str | None = None  # The run of a sub-agent.


@dataclass(kw_only=True, repr=False, eq=False)
class ChildStopped(Record):
    """The run of a sub-agent has stopped. The totals are those of that whole run."""

    type: str = "child_stopped"
    call_id: str
    child: str
    status: Status
    reason: str | None = None
    usage: Usage = field(default_factory=Usage)
    cost_usd: float | None = 0.0


@dataclass(kw_only=True, repr=False, eq=False)
class CallFinished(Record):
    """A call's result, with the changes that it made to the journalled state."""

    type: str = "call_finished"
    call_id: str
    name: str
    outcome: Outcome
    result: str
    seconds: float = 0.0
    state: dict[str, Any] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)
    granted_steps: int = 0
    blanked: bool = False  # A secret was taken out of the result.
    files: list[dict[str, Any]] = field(default_factory=list)
    shown: int | None = None  # The characters that the model sees, if not the usual number.


@dataclass(kw_only=True, repr=False, eq=False)
class Resolved(Record):
    """A person said whether a call with an `unknown` outcome happened. If not, it runs again."""

    type: str = "resolved"
    call_id: str
    happened: bool


@dataclass(kw_only=True, repr=False, eq=False)
class StateChanged(Record):
    """The calling program changed the journalled state."""

    type: str = "state_changed"
    state: dict[str, Any]


@dataclass(kw_only=True, repr=False, eq=False)
class RunStopped(Record):
    """The run has stopped, until it is resumed. The totals are those of the whole run."""

    type: str = "run_stopped"
    run_id: str
    status: Status
    reason: str | None = None
    answer: str | None = None
    unsupported: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)  # Those of `unsupported` that rest on an assumption.
    incomplete: bool = False
    steps: int = 0
    usage: Usage = field(default_factory=Usage)
    cost_usd: float | None = 0.0
    seconds: float = 0.0
    sources: list[dict[str, Any]] = field(default_factory=list)


@dataclass(kw_only=True, repr=False, eq=False)
class ToolsConsulted(Record):
    """What the tools' `due` and `conclude` said. It is not streamed."""

    type: str = "tools_consulted"
    due: dict[str, Due] = field(default_factory=dict)
    conclusion: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"due": {name: plain(due) for name, due in self.due.items()}}


@dataclass(kw_only=True, repr=False, eq=False)
class AnswerChecked(Record):
    """Why the last reply does not fit `output`, or what `check_answer` has against it. It is not streamed."""

    type: str = "answer_checked"
    misfit: str = ""
    objection: str = ""


@dataclass(kw_only=True, repr=False, eq=False)
class CallScreened(Record):
    """What a tool's `approval` function said of a call. It is not streamed."""

    type: str = "call_screened"
    call_id: str
    needs_approval: bool
