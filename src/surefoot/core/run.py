"""`Run` and `Call`: what a program gets back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from surefoot.core.events import Status, plain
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


@dataclass(frozen=True, kw_only=True)
class Run:
    """A run as it stands.

    Attributes:
        reason: Why the status is not `answered`.
        answer: The model's answer or, at a limit, what was found so far.
        output: The answer as an instance of the agent's `output` model.
        pending: The calls that wait for a person: for approval, or with the outcome `unknown`.
        unsupported: The figures and names in the answer that no source holds.
        assumed: Those of `unsupported` that were assumed, or computed from an assumption.
        sources: For an answer from notes, the `file`, `line` and `quote` of each place that it rests on.
        incomplete: The answer was cut off by the output cap.
        cost_usd: None when a price is unknown.
        messages: Everything that the person has said, from `question` on.
        state: What the tools have journalled through `Context.state`.
    """

    id: str
    status: Status
    reason: str | None
    question: str
    answer: str | None
    output: Any = None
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
    _first_call: int = field(default=0, repr=False)

    @property
    def turn_calls(self) -> list[Call]:
        """The calls made since the person's last message."""
        return self.calls[self._first_call :]

    def to_dict(self) -> dict[str, Any]:
        """The run as JSON values."""
        return {
            **{name: plain(value) for name, value in vars(self).items() if not name.startswith("_")},
            "output": None if self.output is None else self.output.model_dump(mode="json"),
            "calls": plain(tuple(self.calls)),
            "pending": plain(tuple(self.pending)),
        }

    def _repr_html_(self) -> str:
        from surefoot.core.run_html import render_html

        return render_html(self.to_dict())
