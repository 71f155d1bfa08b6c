"""A request's history as one provider may see it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from surefoot.core.messages import Assistant, Message, Request, Result, ToolCall, ToolSpec, User
from surefoot.models.control_tokens import ControlTokens, in_calls, in_strings
from surefoot.models.sight import files_in
from surefoot.models.wire.names import ToolNames


class History:
    """Hands a provider its own opaque parts and call ids back, and withholds those of any other.

    It lasts as long as each request extends the one before, so that a step converts only its new messages.

    Args:
        origin: Whose opaque parts go back, or None for nobody's.
        tokens: What the text must not spell, for a server that would take it for control tokens.
    """

    def __init__(self, request: Request, origin: str | None, tokens: ControlTokens | None) -> None:
        self._tokens = tokens
        self.names = ToolNames(tool.name for tool in request.tools)
        self._origin = origin
        self._ids: dict[str, str] = {}
        self._taken: set[str] = set()
        self._tools = request.tools
        self._described: dict[str, tuple[ToolSpec, dict[str, Any]]] = {}
        self._messages: tuple[Message, ...] = ()
        self._converted: list[Any] = []
        self.has_files = False

    def is_extended_by(self, request: Request, origin: str | None) -> bool:
        start = tuple(request.messages[: len(self._messages)])
        return (origin, request.tools, start) == (self._origin, self._tools, self._messages)

    def converted(self, request: Request, convert: Callable[[Message, "History"], Any]) -> list[Any]:
        """Each message in the provider's format. They are kept, so they must not be changed."""
        new = request.messages[len(self._messages) :]
        self._converted += [convert(self._defused(message), self) for message in new]
        self._messages = tuple(request.messages)
        self.has_files |= bool(files_in(new))
        return self._converted

    def opaque(self, turn: Assistant) -> Any:
        """The provider's own record of a turn. Such a turn keeps its call ids, unless they are repeats."""
        if turn.opaque is None or turn.opaque.origin != self._origin:
            return None
        for call in turn.calls:
            if call.provider_id and call.provider_id not in self._taken:
                self._ids[call.id] = call.provider_id
                self._taken.add(call.provider_id)
        return turn.opaque.data

    def id(self, call: ToolCall) -> str:
        return self._ids.get(call.id, call.id)

    def function(self, tool: ToolSpec) -> dict[str, Any]:
        """A tool as Chat Completions and Ollama take it."""
        earlier, described = self._described.get(tool.name, (None, {}))
        if earlier is not tool:
            described = self.as_text({"description": tool.description, "parameters": tool.parameters})
            self._described[tool.name] = tool, described
        return {"type": "function", "function": {"name": self.names.sent(tool.name), **described}}

    def as_text(self, value: Any) -> Any:
        """A JSON value in which no string spells a control token."""
        return in_strings(self._tokens.defuse, value) if self._tokens else value

    def _defused(self, message: Message) -> Message:
        if self._tokens is None:
            return message
        defuse = self._tokens.defuse
        if isinstance(message, Assistant) and (calls := in_calls(defuse, message.calls)) != message.calls:
            message = replace(message, calls=calls)
        return message if (text := defuse(message.text)) == message.text else replace(message, text=text)


def result_text(result: Result) -> str:
    """Several servers refuse a message with no content."""
    return result.text if result.text.strip() else "(empty)"


def answer_schema(request: Request) -> dict[str, Any] | None:
    """The schema to hold this reply to, if it can only be the answer.

    A model that is given a format and tools together skips the tools and invents the answer.
    """
    if request.output is None:
        return None
    last = request.messages[-1]
    corrected = isinstance(last, User) and last.nudge == "output"
    return request.output if corrected or request.purpose == "answer" or not request.tools else None
