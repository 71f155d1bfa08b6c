"""The calls that code says are due. The model writes only the arguments that are left."""

from surefoot.core.messages import Due, ToolCall, ToolSpec
from surefoot.models.guided.drafting import Drafter
from surefoot.models.guided.schemas import Schema, arguments_schema, properties
from surefoot.models.guided.words import words

_PROSE = {"body", "content", "draft", "letter", "message", "text"}


async def owed_call(drafter: Drafter, tool: ToolSpec, due: Due) -> ToolCall:
    schema = arguments_schema(tool, due.arguments)
    prompts = drafter.prompts
    if not properties(schema):
        arguments = {}
    elif due.now and (name := _lone_prose(schema)):
        # Inside a JSON string a small model writes one curt line.
        arguments = {name: (await drafter.pen.write(prompts.composing(due))).text.strip()}
    elif due.now:
        arguments = await drafter.fill(prompts.filling(tool, due, tagged=drafter.tagged), tool.name, schema)
    else:
        arguments = await drafter.fill(
            prompts.calling(tagged=drafter.tagged, task=due.prompt), tool.name, schema
        )
    return ToolCall(tool.name, {**arguments, **due.arguments})


def _lone_prose(schema: Schema) -> str | None:
    (name, part), *others = properties(schema).items()
    return name if not others and part.get("type") == "string" and _PROSE & set(words(name)[-1:]) else None
