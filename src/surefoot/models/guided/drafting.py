"""Having the model write a step's calls in one piece, which any engine can do."""

from typing import Any

from surefoot.core.errors import ModelError
from surefoot.core.messages import ToolCall, ToolSpec
from surefoot.models.guided.checks import is_repeat
from surefoot.models.guided.engine import Turn
from surefoot.models.guided.intent import allows_action, changes_things, is_named
from surefoot.models.guided.pen import Pen, read_object
from surefoot.models.guided.prompts import Prompts
from surefoot.models.guided.scene import Scene
from surefoot.models.guided.schemas import Schema, arguments_schema
from surefoot.models.guided.slots import narrowed
from surefoot.models.guided.tracing import Traced, trace

MOST_CALLS = 12


class Drafter:
    """Gets calls out of the model for one turn.

    Attributes:
        held_back: The tools that the model wanted, each with the argument that it lacked.
        runner_up: The tool that the model nearly chose, where its odds can be read.
    """

    tagged = False

    def __init__(self, pen: Pen, scene: Scene, prompts: Prompts, checked: bool) -> None:
        self.pen, self.scene, self.prompts, self.checked = pen, scene, prompts, checked
        self.held_back: dict[str, str] = {}
        self.runner_up = ""

    async def first_calls(self) -> list[ToolCall]:
        """The calls that a new message needs, if any."""
        return await self.next_calls(self.prompts.tools)

    async def next_calls(self, tools: list[ToolSpec]) -> list[ToolCall]:
        """Further calls to these tools, if any."""
        turns = self.prompts.calling(tagged=False)
        calls: list[ToolCall] = []
        for draft in await self._write(turns, {tool.name: self._schema(tool) for tool in tools}, 0):
            traced = self._trace(draft)
            if traced.invented:
                self.held_back[draft.name] = traced.invented
            elif not self._is_repeat(traced.call, calls) and not self._is_unasked(draft.name):
                calls.append(traced.call)
        return calls

    async def fill(self, turns: list[Turn], name: str, schema: Schema) -> dict[str, Any]:
        """The arguments of one call."""
        return next(iter(await self._write(turns, {name: schema}, 1)), ToolCall(name, {})).object

    def _trace(self, draft: ToolCall) -> Traced:
        tool = self.scene.tools.get(draft.name)
        return trace(draft, tool, self.scene.source) if self.checked and tool else Traced(draft)

    def _is_repeat(self, call: ToolCall, drafted: list[ToolCall]) -> bool:
        return self.checked and call.name in self.scene.tools and is_repeat(call, drafted, self.scene)

    def _is_unasked(self, name: str) -> bool:
        """Whether this is an action that the message does not ask for, or that only a result suggested."""
        now, tool = self.scene.now, self.scene.tools.get(name)
        if not (self.checked and tool and changes_things(tool)):
            return False
        planned = not now.results or name in {*now.held_back, *now.tried} or is_named(tool, now.question)
        return not (planned and allows_action(tool, now.question))

    def _schema(self, tool: ToolSpec) -> Schema:
        return narrowed(tool, self.scene) if self.checked else arguments_schema(tool)

    async def _write(self, turns: list[Turn], schemas: dict[str, Schema], least: int) -> list[ToolCall]:
        forms = [_closed(name={"enum": [name]}, arguments=schema) for name, schema in schemas.items()]
        listing = {
            "type": "array",
            "items": {"anyOf": forms},
            "minItems": least,
            "maxItems": least or MOST_CALLS,
        }
        reply, _ = read_object(await self.pen.write(turns, _closed(calls=listing)))
        try:
            return [ToolCall(str(call["name"]), dict(call["arguments"])) for call in reply["calls"]]
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError(
                "The model's tool calls did not keep to their format. Try again.", "garbled"
            ) from error


def _closed(**parts: Schema) -> Schema:
    return {"type": "object", "properties": parts, "required": list(parts), "additionalProperties": False}
