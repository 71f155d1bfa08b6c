"""`Run` and `Call`: what a program gets back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic

from surefoot.core.chat import Said
from surefoot.core.events import Status, plain
from surefoot.core.files import File, entry
from surefoot.core.generics import Output
from surefoot.core.messages import Outcome, Usage


@dataclass(slots=True)
class Call:
    """One call of a tool.

    Attributes:
        step: The model's turn that made it, from 1.
        arguments: JSON values as validated, with no defaults added.
        result: The text that came back, or None while the call is pending.
        preview: What the tool shows a person who is asked to approve it.
        reason: Why a person denied it.
        recovered: The model wrote the call into its text.
        by: Who approved or denied it.
        files: The images and PDFs that it returned.
        child: The id of the sub-agent's run, if it called one.
    """

    id: str
    step: int
    name: str
    arguments: dict[str, Any]
    result: str | None = None
    outcome: Outcome = "pending"
    seconds: float = 0.0
    preview: str | None = None
    reason: str | None = None
    recovered: bool = False
    by: str | None = None
    files: tuple[File, ...] = ()
    child: str | None = None


@dataclass(frozen=True, kw_only=True)
class Run(Generic[Output]):
    """A run as it stands.

    Attributes:
        reason: Why the status is not `answered`.
        answer: The model's answer or, at a limit, what was found so far.
        output: The answer as a value of the agent's `output` type.
        pending: The calls that wait for a person: for approval, or with the outcome `unknown`.
        unsupported: The figures and names in the answer that no source holds.
        assumed: Those of `unsupported` that were assumed, or computed from an assumption.
        sources: For an answer from notes, the `file`, `line` and `quote` of each place that it rests on.
        incomplete: The answer was cut off by the output cap.
        cost_usd: None when a price is unknown.
        messages: Everything that the person has said, from `question` on. Given as `history`, it stands
            for the whole conversation.
        parent: For a sub-agent's run, the id of the run that called it.
        state: What the tools have journalled through `Context.state`.
    """

    id: str
    status: Status
    reason: str | None
    question: str
    answer: str | None
    output: Output | None = None
    calls: list[Call]
    pending: list[Call]
    unsupported: list[str]
    assumed: list[str]
    sources: list[dict[str, Any]] = field(default_factory=list)
    incomplete: bool
    steps: int
    usage: Usage
    cost_usd: float | None
    seconds: float
    messages: list[str] = field(repr=False)
    state: Mapping[str, Any] = field(repr=False)
    meta: Mapping[str, Any] = field(repr=False)
    parent: str | None = field(default=None, repr=False)
    _first_call: int = field(default=0, repr=False)

    @property
    def turn_calls(self) -> list[Call]:
        """The calls made since the person's last message."""
        return self.calls[self._first_call :]

    @property
    def history(self) -> list[dict[str, Any]]:
        """The whole conversation as Chat Completions dicts, to store and to give back as `history`."""
        if isinstance(self.messages, Said):
            return self.messages.to_chat()
        return [{"role": "user", "content": text} for text in self.messages]

    def to_dict(self) -> dict[str, Any]:
        """The run as JSON values."""
        return {
            **{name: plain(value) for name, value in vars(self).items() if not name.startswith("_")},
            "output": None if self.output is None else _as_json(self.output),
            "calls": list(map(_call_as_json, self.calls)),
            "pending": list(map(_call_as_json, self.pending)),
            "messages": list(self.messages),
        }

    def _repr_html_(self) -> str:
        from surefoot.core.run_html import render_html

        return render_html(self.to_dict())


def _as_json(output: Any) -> Any:
    from pydantic_core import to_jsonable_python

    if hasattr(output, "model_dump"):
        return output.model_dump(mode="json")
    return to_jsonable_python(output, by_alias=False)


def _call_as_json(call: Call) -> Any:
    return plain(call) | {"files": list(map(entry, call.files))}
