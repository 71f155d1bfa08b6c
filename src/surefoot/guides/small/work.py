"""One turn of the guide.

The plan for a message is plain code that is run from its start on every turn. What it has already had
from a tool or the model comes from the journal; the first call with no result yet ends the turn, as a
`Pause`.
"""

import hashlib
import json
import re
from collections.abc import Awaitable, Callable, Sequence
from functools import cached_property
from typing import Any

from surefoot.core.events import TextDelta
from surefoot.core.messages import Choice, Reply, Request, StopReason, ToolCall, ToolSpec, Usage
from surefoot.core.run import Call
from surefoot.decide.calls import MAX_CALLS_A_STEP
from surefoot.guides.small.meaning import ON_TOPIC, STRONG, Meaning, about
from surefoot.guides.small.schemas import required
from surefoot.guides.small.tagger import Clause
from surefoot.models.base import Emit
from surefoot.models.engine import Engine, Turn, Written
from surefoot.text.values import quotes, words

_MAX_TOKENS = 512


class Pause(Exception):
    """These calls must run before the plan can go on. With a `doubt`, they wait for a person."""

    def __init__(self, calls: Sequence[ToolCall], doubt: str = "") -> None:
        self.calls, self.doubt = tuple(calls), doubt


class Stuck(Exception):
    """The guide cannot do what a clause asks. `found` is what it has to show."""

    def __init__(self, reason: str, found: str = "") -> None:
        super().__init__(reason)
        self.found = found


class Work:
    def __init__(
        self, engine: Engine, meaning: Meaning, request: Request, emit: Emit, density: float
    ) -> None:
        self.engine, self.meaning, self.request, self.emit = engine, meaning, request, emit
        self.message = request.said[-1]
        self.tools = {tool.name: tool for tool in request.tools}
        self.max_tokens = engine.cap or min(_MAX_TOKENS, engine.window // 4)
        self.room = int((engine.window - min(self.max_tokens, engine.window // 2)) * density)  # Bytes.
        self.acted = 0  # A read from before an action is not used after it.
        self.has_doubted = False
        self.streamed = ""
        self._usage = Usage()
        self._choices: list[Choice] = []
        self._memo: dict[str, Any] = {}

    @cached_property
    def reads(self) -> list[ToolSpec]:
        """The tools that may be tried without being asked for."""
        return [tool for tool in self.offered if self.meaning.acts(tool) is False and not tool.approval]

    @cached_property
    def searches(self) -> list[ToolSpec]:
        """The tools that take a question and return passages."""
        return [
            tool
            for tool in self.request.tools
            if (tool.evidence, tool.effect) == ("passages", "read") and len(required(tool.parameters)) == 1
        ]

    @cached_property
    def offered(self) -> list[ToolSpec]:
        """The tools that the model chooses from. Checklists, arithmetic and due actions are code's."""
        due = {call.name for at, call in enumerate(self.request.calls) if self.get(f"due {at}")}
        return [
            tool
            for tool in self.request.tools
            if tool.evidence != "none"
            and tool not in self.searches
            and not (tool.name in due and tool.effect != "read")
            if not (tool.evidence == "computed" and tool.name in ("calculate", "assume"))
        ]

    @cached_property
    def folder(self) -> str:
        """Where paths start, if the instructions name one such place."""
        found = set(re.findall(r"(?<!\S)(?:/|[A-Z]:\\)\S*[^\s.,;]", self.request.instructions))
        return str(found.pop()) if len(found) == 1 else ""

    def get(self, key: str, *, back: int = 0) -> Any:
        """What was kept for this message, or for the one `back` before it."""
        key = f"{len(self.request.said) - back} {key}"
        return self._memo.get(key, self.request.memo.get(key))

    def keep(self, key: str, value: Any) -> None:
        if value != self.get(key):
            self._memo[f"{len(self.request.said)} {key}"] = value

    async def once(self, about: Any, make: Callable[[], Awaitable[Any]]) -> Any:
        """A JSON value that takes the model to make."""
        if self.get(key := _digest(about)) is None:
            self.keep(key, await make())
        return self.get(key)

    def note(self, kind: Any, text: str) -> None:
        if (choice := Choice(kind, text)) not in self._choices:
            self._choices.append(choice)

    def nearness(self, clause: Clause, tool: ToolSpec) -> float:
        """How near a clause's verb is to a tool's. "Unlock" is far from `lock`."""
        verb, meaning = " ".join(clause.texts("do") or clause.text.split()[:1]), self.meaning
        nouns = (
            {word for other in self.reads for word in words(other.name)} if tool not in self.reads else set()
        )
        opening = words(tool.description)[:3]  # As in "Move or rename files".
        verbs = opening[::2] if opening[1:2] == ("or",) else opening[:1]
        labels = [tool.name, *(set(words(tool.name)) - nouns), *verbs]
        pairs = [(phrase, label) for phrase in (verb, *verb.split()[:1]) for label in sorted(labels)]
        near, pair = max((meaning.near(*pair), pair) for pair in pairs)
        if near >= STRONG and meaning.agrees(*pair) < 0.3:
            return 0.0
        # With no verb, as in "I'd like a table", the thing asked for must do.
        is_offered = not clause.of("do") and any(
            quotes(about(tool), thing) for thing in clause.texts("thing")
        )
        return max(near, meaning.suits(clause.text, tool) - 0.15, ON_TOPIC * is_offered)

    @property
    def has_failed(self) -> bool:
        return any(choice.kind == "failed" for choice in self._choices)

    def run(self, calls: Sequence[ToolCall], *, acting: bool = False, doubt: str = "") -> list[Call]:
        """The results of calls. No call is made twice for one message, but for a read after an action."""
        keys = [_digest([call.name, call.arguments, acting or self.acted]) for call in calls]
        missing = [
            *{key: call for key, call in zip(keys, calls, strict=True) if self.get(key) is None}.items()
        ]
        for place, (key, _) in enumerate(missing[:MAX_CALLS_A_STEP], len(self.request.calls)):
            self.keep(key, place)
        if missing:
            raise Pause([call for _, call in missing[:MAX_CALLS_A_STEP]], doubt)
        self.acted += acting
        self.has_doubted |= bool(doubt)
        return [self.request.calls[self.get(key)] for key in keys]

    async def write(self, turns: Sequence[Turn], *, stream: bool = False, **settings: Any) -> Written:
        settings = {"max_tokens": self.max_tokens, "on_text": self.say if stream else None} | settings
        written = await self.engine.write(turns, **settings)
        self._usage += written.usage
        return written

    def take_back(self, kind: str) -> None:
        self._choices = [choice for choice in self._choices if choice.kind != kind]

    def say(self, text: str) -> None:
        self.streamed += text
        if text:
            self.emit(TextDelta(text=text))

    def reply(self, text: str = "", stop: StopReason = "end", pause: Pause | None = None) -> Reply:
        """The turn's reply, with the choices that earlier turns have not journalled."""
        told = self.get("told") or []
        choices = [c for c in self._choices if _digest(c.text) not in told or c.kind in ("failed", "quoted")]
        self.keep("told", told + [_digest(choice.text) for choice in choices])
        choices += [Choice("held", pause.doubt)] if pause and pause.doubt else []
        calls = pause.calls if pause else ()
        return Reply(text, calls, stop, self._usage, guided=True, choices=tuple(choices), memo=self._memo)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]
