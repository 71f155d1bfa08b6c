"""Having the model write calls."""

import json
from dataclasses import replace
from typing import Any

from surefoot.core.messages import Due, ToolCall, ToolSpec
from surefoot.models.guided.checks import admit
from surefoot.models.guided.engine import Turn
from surefoot.models.guided.pen import Pen, read_object
from surefoot.models.guided.prompts import OPEN, Prompts, written
from surefoot.models.guided.scene import Scene
from surefoot.models.guided.schemas import Schema, arguments_schema

MOST_CALLS = 12


class Plain:
    """Drafts a step's calls in one request, which any engine can take."""

    tagged = False

    def __init__(self, pen: Pen, scene: Scene, prompts: Prompts, checked: bool) -> None:
        self.pen, self.scene, self.prompts, self.checked = pen, scene, prompts, checked

    async def choose(self) -> list[ToolCall]:
        drafted = await self._write(
            self.prompts.calling(tagged=False), {t.name: arguments_schema(t) for t in self.prompts.tools}, 0
        )
        return [call for draft in drafted if (call := admit(draft, self.scene))]

    async def fill(self, turns: list[Turn], name: str, schema: Schema) -> dict[str, Any]:
        return (await self._write(turns, {name: schema}, 1))[0].object

    async def _write(self, turns: list[Turn], schemas: dict[str, Schema], least: int) -> list[ToolCall]:
        def closed(**parts: Schema) -> Schema:
            return {
                "type": "object",
                "properties": parts,
                "required": list(parts),
                "additionalProperties": False,
            }

        forms = [closed(name={"enum": [name]}, arguments=schema) for name, schema in schemas.items()]
        calls = {
            "type": "array",
            "items": {"anyOf": forms},
            "minItems": least,
            "maxItems": least or MOST_CALLS,
        }
        reply, _ = read_object(await self.pen.write(turns, closed(calls=calls)))
        return [ToolCall(call["name"], call["arguments"]) for call in reply["calls"]]


class Steered(Plain):
    tagged = True

    async def choose(self) -> list[ToolCall]:
        turns = self.prompts.calling(tagged=True)
        done = [r.call for r in self.scene.now.results]
        if not done:
            p = (await self.pen.weigh(turns, "", [OPEN]))[OPEN]
            p *= (await self.pen.weigh(turns, OPEN, ["[{", "[]"]))["[{"]
            if p < 0.3:
                return []
        calls: list[ToolCall] = []
        opening = OPEN + "["
        for _ in range(MOST_CALLS):
            opening += '{"name": "'
            names = [f'{t.name}"' for t in self.prompts.tools]
            odds = await self.pen.weigh(turns, opening, names) if len(names) > 1 else {names[0]: 1.0}
            name = max(odds, key=odds.__getitem__)[:-1]
            opening += f'{name}", "arguments":'
            reply = await self.pen.extend(
                turns, opening, arguments_schema(self.scene.tools[name]), ["}]", "},"]
            )
            arguments, ending = read_object(reply)
            opening += reply.text + " "
            if (call := admit(ToolCall(name, arguments), self.scene)) and call not in calls:
                calls.append(call)
            if ending != "},":
                break
        return calls

    async def fill(self, turns: list[Turn], name: str, schema: Schema) -> dict[str, Any]:
        opening = f'{OPEN}[{{"name": {json.dumps(name)}, "arguments":'
        return read_object(await self.pen.extend(turns, opening, schema, ["}]", "},"]))[0]
