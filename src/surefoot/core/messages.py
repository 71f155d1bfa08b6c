"""One message model for every provider: what a backend is asked, and what it replies."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from surefoot.core.files import File
    from surefoot.core.run import Call

Effect = Literal["read", "idempotent", "unsafe"]
Evidence = Literal["source", "computed", "passages", "none"]
Outcome = Literal["ok", "miss", "invalid", "error", "timeout", "denied", "skipped", "pending", "unknown"]
StopReason = Literal["end", "tool_calls", "length", "refusal", "gave_up"]
NudgeKind = Literal["empty", "garbled", "due", "grounding", "check", "output", "repeat", "retry"]


@dataclass(frozen=True, slots=True)
class Usage:
    """Token counts, in buckets that do not overlap: `input_tokens` leaves out the cached ones."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens

    @property
    def total_tokens(self) -> int:
        return self.prompt_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.cache_read_tokens + other.cache_read_tokens,
            self.cache_write_tokens + other.cache_write_tokens,
        )

    def __sub__(self, other: "Usage") -> "Usage":
        return self + Usage(*(-count for count in astuple(other)))


@dataclass(frozen=True, slots=True)
class Price:
    """US dollars for a million tokens. Cached tokens with no price of their own cost as much as input."""

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None


@dataclass(frozen=True, slots=True)
class ToolSpec:
    """A tool as a model sees it. `parameters` is a JSON Schema with `$ref` inlined where that is finite."""

    name: str
    description: str
    parameters: dict[str, Any]
    effect: Effect = "read"
    approval: bool = False
    evidence: Evidence = "source"
    declared: bool = True  # Its author stated the effect. Otherwise a guide may judge whether it acts.


@dataclass(frozen=True, slots=True)
class Due:
    """A call that has to be made before an answer counts.

    A model with native tool calling is told `prompt` if it tries to answer first. A guided model is held
    to the call by its grammar.

    Args:
        prompt: What is to be done, in words that stand alone.
        arguments: Those that code has already settled. A guided model writes only the others.
        now: A guided model makes this call next, and sees only the instructions and `prompt`.
        waivable: After one reminder, an answer is accepted without the call.
        guided_only: A model with native tool calling is not reminded.
    """

    prompt: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    now: bool = False
    waivable: bool = False
    guided_only: bool = False


@dataclass(frozen=True, slots=True)
class ToolCall:
    """A call as the model made it.

    A backend gives `arguments` as an object or as the JSON text, and leaves `id` empty. The loop mints the
    id and parses the text; `arguments` stays text in the history only where it is not a JSON object.
    """

    name: str
    arguments: dict[str, Any] | str
    id: str = ""
    provider_id: str = ""
    recovered: bool = False  # It was written into the reply's text.

    @property
    def object(self) -> dict[str, Any]:
        """The arguments in a form that any provider accepts back."""
        return self.arguments if isinstance(self.arguments, dict) else {}


@dataclass(frozen=True, slots=True)
class Opaque:
    """A provider's own record of a turn (thinking, signatures), which goes back to `origin` alone."""

    origin: str
    data: Any


@dataclass(frozen=True, slots=True)
class Choice:
    """Something that a guide decided, in words for the person.

    `computed` text is evidence. `held` makes the reply's calls wait for approval. `failed` is why it gave up.
    `quoted` is a passage that the answer rests on.
    """

    kind: Literal["understood", "computed", "refused", "held", "failed", "quoted"]
    text: str


@dataclass(frozen=True, slots=True)
class User:
    """What the person said or, with `nudge`, what the loop told the model about its last reply."""

    text: str
    nudge: NudgeKind | None = None
    files: tuple["File", ...] = ()


@dataclass(frozen=True, slots=True)
class Assistant:
    """A turn of the model. It is never empty, and one `Result` for each call follows it, in order."""

    text: str
    calls: tuple[ToolCall, ...] = ()
    opaque: Opaque | None = None


@dataclass(frozen=True, slots=True)
class Result:
    """What came of a call."""

    call: ToolCall
    text: str
    outcome: Outcome
    files: tuple["File", ...] = ()


Message = User | Assistant | Result


@dataclass(frozen=True, slots=True)
class Request:
    """What a backend is asked. Within a run, `messages` only grows, until a trim rewrites it.

    Args:
        due: The calls still owed, by tool name. Only guided calling acts on it.
        purpose: `step` may call or answer. `answer` must not call; the tools stay in a native request, so
            that caches and signed thinking hold. After `calls` the text is thrown away, so a backend that
            writes its answer in a request of its own leaves that out.
        output: The JSON Schema of the answer, which `system` also states.
        conclusion: An answer that code has written. Guided calling returns it, and makes no request.
            If it is empty, guided calling makes no further call.
        calls: The calls since the person's last message, with their results uncut.
        said: The person's messages, those of a given history too.
        memo: What a guide has noted on its earlier turns.
    """

    run_id: str
    instructions: str
    today: str
    messages: Sequence[Message]
    tools: Sequence[ToolSpec] = ()
    due: Mapping[str, Due] = field(default_factory=dict)
    purpose: Literal["step", "calls", "answer"] = "step"
    output: dict[str, Any] | None = None
    conclusion: str | None = None
    calls: Sequence["Call"] = ()
    said: Sequence[str] = ()
    memo: Mapping[str, Any] = field(default_factory=dict)

    @property
    def system(self) -> str:
        """The system prompt for a model with native tool calling. It is the same all through a run."""
        parts = [self.instructions, f"Today's date is {self.today}."]
        if self.output is not None:
            parts.append(f"Give the final answer as JSON alone, to this schema: {json.dumps(self.output)}")
        return "\n\n".join(filter(None, parts))

    @property
    def history(self) -> list[dict[str, Any]]:
        """`messages` as Chat Completions dicts, without `system`."""
        from surefoot.core.chat import to_chat

        return to_chat(self.messages)


@dataclass(frozen=True, slots=True)
class Reply:
    """What a backend returns. `text` leaves out thinking; `usage` covers every request that it made.

    A guide reports `gave_up` when it could not do all that was asked; the run then ends as `limit`.
    Its replies are `guided`: every call has been through its checks, so none is looked for in the text.
    """

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    stop_reason: StopReason = "end"
    usage: Usage = field(default_factory=Usage)
    opaque: Opaque | None = None
    guided: bool = False
    choices: tuple[Choice, ...] = ()
    memo: dict[str, Any] = field(default_factory=dict)
