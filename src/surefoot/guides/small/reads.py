"""The first reads for a query: those that the model drafts, and those that code can write."""

import re
import zoneinfo
from pathlib import PurePath

from surefoot.core.messages import ToolCall, ToolSpec
from surefoot.guides.small import drafting, message
from surefoot.guides.small.binding import concerns
from surefoot.guides.small.identifiers import nouns, schema_of
from surefoot.guides.small.meaning import ON_TOPIC, STRONG, WEAK, spaced
from surefoot.guides.small.query import Query
from surefoot.guides.small.records import is_key
from surefoot.guides.small.schemas import (
    arguments_schema,
    choices,
    closed,
    examples,
    listed_values,
    properties,
    required,
)
from surefoot.guides.small.table import shown
from surefoot.guides.small.tracing import basis, phrases
from surefoot.guides.small.work import Work
from surefoot.text.values import quotes, shape, skeleton, words


async def drafted(work: Work, query: Query, only: ToolSpec | None = None) -> list[ToolCall]:
    """The model's reads, without those that rest on something invented."""
    # Where every read needs approval, the person is asked once, for the whole message.
    text = work.message if query.hinted or query.refers or not work.reads else query.text
    guarded = [] if only or query.target else _guarded(work, query, text)
    if not (tools := [only] if only else [tool for tool in work.offered if tool in (*work.reads, *guarded)]):
        return []
    said, calls = " ".join([text, work.request.instructions, *work.request.said[-3:]]), []
    # Code does the filtering of a list, so it must see every row.
    grammars = drafting.grammars(tools, text, bare=query.computes and not query.names and not guarded)
    # A word of a tool's own name is not an argument that the model has left out.
    names = [name for name in query.names if not any(quotes(spaced(tool.name), name) for tool in tools)]
    mentions = names if work.reads else message.mentions(work)
    drafts = await drafting.draft(work, text, grammars, mentions)
    for first in drafts:
        tool = work.tools[first.name]
        first = _with_zones(tool, first)
        if tool.approval:
            call = await _with_options(work, text, first) if len(drafts) == 1 else first
        else:
            call = await _held_to_words(work, query, text, said, first)
        needed, invented = required(tool.parameters), _invented(work, said, call)
        kept = {
            name: value
            for name, value in call.object.items()
            if name in needed
            or (name not in invented and (tool.approval or not query.computes or _is_named(query, value)))
        }
        if wrong := next((name for name in kept if name in invented), None):
            work.note("refused", f"{call.name}: nothing that was said gives {wrong} = {shown(kept[wrong])}.")
        elif ToolCall(call.name, kept) not in calls:
            calls.append(ToolCall(call.name, kept))
    return calls


def _with_zones(tool: ToolSpec, call: ToolCall) -> ToolCall:
    """Where a time zone is wanted, a small model often gives the city alone, or the wrong continent."""
    arguments = dict(call.object)
    for name, part in properties(tool.parameters).items():
        value = arguments.get(name)
        if isinstance(value, str) and "timezone" in "".join(
            words(f"{name} {part.get('description', '')[:60]}")
        ):
            zones, city = zoneinfo.available_timezones(), words(value.rpartition("/")[2])
            fits = sorted(zone for zone in zones if words(zone.rpartition("/")[2]) == city)
            arguments[name] = (
                value if value in zones else max(fits, key=lambda zone: zone.count("/") == 1, default=value)
            )
    return ToolCall(call.name, arguments)


def _guarded(work: Work, query: Query, text: str) -> list[ToolSpec]:
    """The reads that need approval, if one of them is on the question's topic."""
    tools = [tool for tool in work.offered if tool.approval and not work.meaning.acts(tool)]
    is_on_topic = not work.meaning.encoder or any(
        max(work.meaning.suits(one, tool) for one in (text, query.text)) >= ON_TOPIC
        or any(work.meaning.near(phrase, tool.name) >= STRONG for phrase in query.wants)
        for tool in tools
    )
    return tools if is_on_topic else []


def _invented(work: Work, said: str, call: ToolCall) -> list[str]:
    """One of a few fixed choices, of which a read must have one, is no invention."""
    parameters = work.tools[call.name].parameters
    schemas, needed = properties(parameters), required(parameters)
    return [
        name
        for name, value in call.object.items()
        if basis(work.meaning, said, name, value, schemas.get(name, {})) == "invented"
        if not (name in needed and value in listed_values(schemas.get(name, {})))
    ]


async def _with_options(work: Work, text: str, call: ToolCall) -> ToolCall:
    """A read that needs approval gets one try, so the options that the model passed over are put to it."""
    parts, given = properties(arguments_schema(work.tools[call.name])), str(list(call.object.values()))
    if not (left := {name: part for name, part in parts.items() if name not in call.object}):
        return call
    whole = closed(**{name: {"enum": [value]} for name, value in call.object.items()}, **left)
    more = await drafting.fill(work, drafting.prompt(work, text), call.name, whole)
    added = {
        name: value
        for name in left
        if not isinstance(value := more.get(name), bool)
        and basis(work.meaning, text, name, value, {}) == "quoted"
        and not quotes(f"{given} {call.name}", value)
    }
    return ToolCall(call.name, call.object | added)


async def _held_to_words(work: Work, query: Query, text: str, said: str, call: ToolCall) -> ToolCall:
    """A read with invented words is written again, with a choice of the message's own."""
    schema = arguments_schema(tool := work.tools[call.name])
    parts = {name: properties(schema)[name] for name in required(schema)}
    invented = [name for name in _invented(work, said, call) if name in parts]
    is_text = all(parts[name] == {"type": "string"} and not is_key(name) for name in invented)
    own = [one for one in message.mentions(work) if quotes(text, one)]
    if not (query.names or query.computes or query.target):
        own += [word for word in phrases(text, 1) if len(word) > 3 and word not in own]
    if not (invented and is_text) or len(own) < len(invented) or work.meaning.suits(text, tool) < WEAK:
        return call
    held = closed(**parts | {name: {"enum": own} for name in invented})
    return ToolCall(call.name, await drafting.fill(work, drafting.prompt(work, text), call.name, held))


def _is_named(query: Query, value: object) -> bool:
    return any(quotes(name, value) for name in query.names)


def guesses(work: Work, query: Query) -> list[list[ToolCall]]:
    """The first reads that code can write, best first: a list, or a call for each name."""
    states = [
        test.value for test in query.tests if test.operator == "is" and not (test.negated or test.condition)
    ]
    said, ranked = {words(phrase) for phrase in (*query.names, *query.things, *states)}, []
    for tool in work.reads:
        schemas = properties(tool.parameters)
        named = {
            name: [one for one in choices(part) if words(str(one)) in said] for name, part in schemas.items()
        }
        options = {name: values[0] for name, values in named.items() if len(values) == 1}
        nearness = work.meaning.suits(query.text, tool) + 0.3 * bool(options)
        places = [name for name in required(tool.parameters) if "path" in words(name) and work.folder]
        options |= {name: work.folder for name in places if name != "path" or not query.names}
        needed = [name for name in required(tool.parameters) if name not in options]
        nearness += max(
            (concerns(work, phrase, tool.name) for phrase in query.things + query.vias), default=0
        )
        if query.target:
            nearness += 0.3 * bool(
                nouns(work, tool.name) & set(words(f"{query.target[0].name} {query.target[1]}"))
            )
        if not needed:
            ranked.append((nearness + 0.2 * query.computes, [ToolCall(tool.name, options)]))
        for parameter in (needed or [*schemas][:1]) if len(needed) < 2 else ():
            values = [
                value
                for name in query.names
                or (query.things if needed and not query.computes and not query.target else ())
                if (value := _as_argument(work, name, tool, parameter)) is not None
            ]
            if values:
                is_alike = shape(values[0]) in map(shape, examples(schema_of(work, tool, parameter)))
                calls = [ToolCall(tool.name, options | {parameter: value}) for value in values]
                ranked.append((nearness + (0.5 if is_alike else 0.1 if needed else -0.1), calls))
    return [calls for _, calls in sorted(ranked, key=lambda pair: -pair[0])]


def _as_argument(work: Work, name: str, tool: ToolSpec, parameter: str) -> str | int | None:
    schema, name = schema_of(work, tool, parameter), name.lstrip("#")
    if schema.get("type") == "integer":
        digits = re.fullmatch(r"([A-Za-z]* )?(\d{1,18})", name)
        return (
            int(digits[2])
            if digits and (is_key(parameter) or parameter in required(tool.parameters))
            else None
        )
    if (
        schema.get("type", "string") != "string"
        or choices(schema)
        or "date" in words(f"{parameter} {schema.get('format')}")
    ):
        return None
    if "path" in words(parameter):
        return str(PurePath(work.folder, name)) if parameter == "path" else None
    if examples(schema):
        return name if skeleton(name) in map(skeleton, examples(schema)) else None
    takes_id = is_key(parameter) or is_key(schema["description"]) or "id" in words(schema["description"])
    return name if re.search(r"\d|^[A-Z_-]+$", name) or not takes_id else None
