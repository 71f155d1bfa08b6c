"""Having the model write calls, in the format that it was trained on and under a grammar.

Only its likeliest text is used and never its odds, so a more confident model makes the same choices.
"""

import json
import re
from collections.abc import Collection, Sequence
from datetime import date
from typing import Any

from surefoot.core.errors import ModelError
from surefoot.core.messages import ToolCall, ToolSpec
from surefoot.guides.small.schemas import Schema, arguments_schema, closed, describe, properties, required
from surefoot.guides.small.work import Work
from surefoot.models.engine import Turn, Written
from surefoot.text.values import quotes, shape, times_in

_CALLING = (
    "You are an expert at calling functions. You get a question and a list of functions, "
    "and you make the one or more function calls that the question needs.\n"
    "If no function fits the question, say so and refuse. "
    "If the question lacks a parameter that the function requires, say that too.\n\n"
    "Your output MUST follow the format below, with NO other text, and with parameters of the correct type. "
    "If no call is needed, give an empty list '[]'.\n"
)
_EXAMPLE = (
    '{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},\n... (more calls)'
)
_START, _LAST, _MORE = "<tool_call>[", "}]", "},"
_MOST_TOOLS, _MOST_CALLS = 16, 12


def prompt(
    work: Work, text: str, tools: Sequence[ToolSpec] = (), settled: Collection[str] = ()
) -> list[Turn]:
    """What changes least comes first, so that the engine can reuse it."""
    form = (
        f"{_START}\n{_EXAMPLE}\n]</tool_call>" if work.engine.continues else f'{{"calls": [\n{_EXAMPLE}\n]}}'
    )
    listed = ", ".join(describe(tool, settled) for tool in tools or shortlist(work))
    parts = [
        _CALLING + form,
        f"You have access to the following tools:\n<tools>[{listed}]</tools>",
        work.request.instructions,
        f"Today is {date.fromisoformat(work.request.today):%A %Y-%m-%d}.",
    ]
    return [Turn("system", "\n\n".join(filter(None, parts))), Turn("user", text)]


def shortlist(work: Work) -> list[ToolSpec]:
    """All the tools if they fit in half the window, or else those nearest to the message."""
    kept, room, recent = list[ToolSpec](), work.room // 2, " ".join(work.request.said[-2:][::-1])
    if (
        len(work.offered) <= _MOST_TOOLS
        and sum(len(describe(tool).encode()) for tool in work.offered) <= room
    ):
        return work.offered
    for tool in sorted(work.offered, key=lambda tool: -work.meaning.suits(recent, tool))[:_MOST_TOOLS]:
        room -= len(describe(tool).encode())
        kept += [tool] if room >= 0 or not kept else []
    return [tool for tool in work.offered if tool in kept]


async def declines(work: Work, text: str) -> bool:
    """Whether the model, left free, makes no call."""

    async def ask() -> bool:
        start = await work.write(prompt(work, text), max_tokens=10)
        return '"name' not in start.text

    return bool(await work.once(["declines", text], ask))


def grammars(tools: Sequence[ToolSpec], text: str = "", *, bare: bool = False) -> dict[str, Schema]:
    """`bare` ones have no optional arguments. A time of day or a percentage is held to those in the text."""
    schemas, times = {}, times_in(text)
    rates = [json.loads(rate) for rate in re.findall(r"(?<![\d.,-])(?:0|[1-9]\d*)(?:\.\d+)?(?= ?%)", text)]
    for tool in tools:
        parts = properties(tool.parameters)
        schema = schemas[tool.name] = arguments_schema(
            tool, set(parts) - set(required(tool.parameters)) if bare else ()
        )
        for name, part in properties(schema).items():
            said = f"{name} {parts.get(name, {}).get('description')}"
            if times and re.search(r"(?<!DD.)HH:MM(?!:)", said):
                schema["properties"][name] = {"enum": times}
            elif (
                rates and part.get("type") == "number" and re.search("(?i)percent", said) and "0." not in said
            ):
                schema["properties"][name] = {"enum": rates}
    return schemas


async def draft(
    work: Work, text: str, schemas: dict[str, Schema], mentions: Sequence[str] = ()
) -> list[ToolCall]:
    """Calls to the tools that `schemas` names. The model is pressed for more while a mention is left out."""
    schemas = {tool.name: schemas[tool.name] for tool in shortlist(work) if tool.name in schemas}

    async def write() -> list[list[Any]]:
        try:
            calls = await _write(work, prompt(work, text), schemas, mentions) if schemas else []
        except ModelError as error:
            if error.fault != "garbled":
                raise
            work.note("refused", str(error))
            calls = []  # With nothing to go on, a small model invents an argument without end.
        return [[call.name, call.arguments] for call in calls]

    return [ToolCall(*call) for call in await work.once([text, schemas], write)]


async def fill(
    work: Work, turns: list[Turn], name: str, schema: Schema, *, again: bool = False
) -> dict[str, Any]:
    """The arguments of one call. Unless it is asked `again`, the model writes them once for a message."""

    async def write() -> dict[str, Any]:
        return next((call.object for call in await _write(work, turns, {name: schema}, (), 1)), {})

    return await write() if again else dict(await work.once([turns[-1].content, name, schema], write))


async def _write(
    work: Work,
    turns: list[Turn],
    schemas: dict[str, Schema],
    mentions: Sequence[str],
    most: int = _MOST_CALLS,
) -> list[ToolCall]:
    if not work.engine.continues:
        forms = [closed(name={"enum": [name]}, arguments=schema) for name, schema in schemas.items()]
        listing = {"type": "array", "items": {"anyOf": forms}, "minItems": 1, "maxItems": most}
        reply, _ = _leading(await work.write(turns, schema=closed(calls=listing)), dict)
        try:
            return [
                ToolCall(call["name"], dict(call["arguments"]))
                for call in reply["calls"]
                if call["name"] in schemas
            ]
        except (KeyError, TypeError, ValueError) as error:
            raise ModelError("The model's tool calls did not keep to their format.", "garbled") from error
    calls: list[ToolCall] = []
    text, ending = _START, _MORE
    while len(calls) < most:
        text, name, left = text + '{"name":', next(iter(schemas)), _left_out(mentions, calls)
        if len(schemas) > 1:
            name, _ = _leading(
                await work.write(turns, opening=text, schema={"enum": list(schemas)}, endings=[","]), str
            )
        text += f' {json.dumps(name, ensure_ascii=False)}, "arguments":'
        pressed, written = (
            ending != _MORE,
            await work.write(turns, opening=text, schema=schemas[name], endings=[_LAST, _MORE]),
        )
        arguments, ending = _leading(written, dict)
        call = ToolCall(name, arguments)
        if call in calls or (pressed and _left_out(mentions, [*calls, call]) == left):
            break
        calls.append(call)
        text += f"{written.text.removesuffix(ending)}{_MORE} "
        left = _left_out(mentions, calls)
        if ending != _MORE and not {_sort(one) for one in left} & {
            _sort(one) for one in mentions if one not in left
        }:
            break
    return calls


def _left_out(mentions: Sequence[str], calls: Sequence[ToolCall]) -> list[str]:
    values = [
        item
        for call in calls
        for value in call.object.values()
        for item in (value if isinstance(value, list) else [value])
    ]
    return [
        one for one in mentions if not any(quotes(one, value) or quotes(str(value), one) for value in values)
    ]


def _sort(mention: str) -> str:
    return shape(mention) if any(map(str.isdigit, mention)) else ""


def _leading(reply: Written, kind: type) -> tuple[Any, str]:
    """The JSON value with which a reply begins, and what follows it."""
    text = reply.text.lstrip()
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, kind):
        cause = "ran past the output limit" if reply.cut else "was not valid JSON"
        raise ModelError(
            f"The model's tool call {cause}. Raise max_output_tokens, or try a stronger model.", "garbled"
        )
    return value, text[end:]
