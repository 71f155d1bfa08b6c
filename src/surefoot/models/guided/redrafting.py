"""Where a drafted call strays from what the person said, a tighter schema for a second draft."""

from typing import Any

from surefoot.core.messages import ToolSpec
from surefoot.models.guided.schemas import Schema, properties, required, without_null
from surefoot.models.guided.slots import phrases_of
from surefoot.models.guided.tracing import Traced, spans_in
from surefoot.models.guided.words import stems, words


def tightened(schema: Schema, draft: Traced, tool: ToolSpec, question: str) -> Schema:
    """The schema, with the options that the draft overlooks required, and a bent value held to its source."""
    given, parts, needed = draft.call.object, dict(properties(schema)), list(required(schema))
    unused = stems(question) - stems(f"{tool.name} {draft.call.arguments}")
    for name, declared in properties(schema).items():
        part = without_null(declared)
        is_overlooked = _named_choices(part, unused) or _is_named_switch(name, part, tool, unused)
        if is_overlooked and name not in given:
            needed.append(name)
            if part.get("type") == "array":
                parts[name] = {"enum": [_named_choices(part, stems(question))]}
        elif name in (draft.invented, draft.guessed) and (
            values := _sources(name, given[name], tool, question)
        ):
            parts[name] = {"enum": values}
    is_same = parts == properties(schema) and needed == required(schema)
    return schema if is_same else schema | {"properties": parts, "required": needed}


def _named_choices(part: Schema, said: set[str]) -> list[str]:
    choices = part.get("items", part).get("enum", [])
    return [choice for choice in choices if isinstance(choice, str) and set() < stems(choice) <= said]


def _is_named_switch(name: str, part: Schema, tool: ToolSpec, said: set[str]) -> bool:
    own = stems(name) - stems(f"{tool.name} include show with")
    return part.get("type") == "boolean" and set() < own <= said


def _sources(name: str, value: Any, tool: ToolSpec, question: str) -> list[Any]:
    """What a value may have been bent from: a phrase with all its words, or a span in another unit."""
    if isinstance(value, str):
        own = words(value)
        phrases = ((phrase, words(phrase)) for phrase in phrases_of(question))
        return [
            phrase
            for phrase, said in phrases
            if len(own) > 1 and set(own) <= set(said) and (said[0], said[-1]) == (own[0], own[-1])
        ]
    if not isinstance(value, int | float):
        return []
    units = words(f"{name} {properties(tool.parameters).get(name, {}).get('description', '')}")
    return sorted({int(size) for size, unit in spans_in(question) if unit in units and size.is_integer()})
