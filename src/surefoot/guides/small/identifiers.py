"""Which parameters say which record is meant, and which columns hold what they take."""

import re
from typing import Any

from surefoot.core.messages import ToolSpec
from surefoot.guides.small.meaning import about
from surefoot.guides.small.records import BARE, READS, TEXT, is_code, is_key, is_name, stem
from surefoot.guides.small.schemas import Schema, choices, examples, properties, required, without_null
from surefoot.guides.small.table import Column, Table
from surefoot.guides.small.work import Work
from surefoot.text.values import quotes, shape, skeleton, words


def typed(value: Any, schema: Schema) -> Any:
    kind, digits = without_null(schema).get("type"), str(value).lstrip("#")
    if kind == "integer" and digits.isdecimal():
        return int(digits)
    return str(value) if kind == "string" else value


def nouns(work: Work, name: str) -> set[str]:
    """What a tool is about: the words of its name without the verb, wherever that stands."""
    own = set(words(name))
    if name in work.tools and work.tools[name] not in work.reads:
        return own & {word for tool in work.reads for word in words(tool.name)} or own
    return own - READS or own


def _remarks(tool: ToolSpec, name: str) -> list[str]:
    """The sentences of a tool's description that speak of one parameter's form."""
    sentences = re.split(r"(?<=[.;])\s+(?<!e\.g\. )", tool.description)
    keys = [
        one
        for one in required(tool.parameters)
        if properties(tool.parameters).get(one, {}).get("type") in ("string", "integer")
    ]
    return [
        one
        for at, one in enumerate(sentences)
        if (at or tool.effect != "read")
        and ((at and quotes(one, name)) or (keys == [name] and "id" in words(one)))
    ]


def schema_of(work: Work, tool: ToolSpec, parameter: str) -> Schema:
    """A parameter's schema, described with all that the tools say of it."""
    schema = without_null(properties(tool.parameters).get(parameter, {}))
    alike = (
        [one for one in work.offered if parameter in properties(one.parameters)]
        if stem(parameter)
        else [tool]
    )
    said = [
        str(schema.get("description", "")),
        *(remark for one in alike for remark in _remarks(one, parameter)),
    ]
    return schema | {"description": " ".join(said).strip()}


def takes_record(work: Work, tool: ToolSpec, name: str) -> bool:
    """Whether a parameter says which record is meant, as an id does, and is no value of its own."""
    schema = schema_of(work, tool, name)
    if (
        choices(schema)
        or schema.get("type", "string") not in ("string", "integer", "array")
        or "path" in words(name)
    ):
        return False
    is_read_by = any(
        name in required(other.parameters)
        or (stem(name) and stem(name) <= set(words(other.name)) and "name" not in words(name))
        for other in work.reads
    )
    return is_key(name) or "id" in words(schema["description"]) or is_read_by


def _can_take(schema: Schema, values: list[Any]) -> bool:
    kind = schema.get("type", "string")
    if (
        not values
        or kind not in ("string", "integer")
        or not all(type(value) in (str, int) for value in values)
    ):
        return False
    return values[0] in (choices(schema) or values) and (
        kind == "string" or all(str(v).isdecimal() for v in values)
    )


def kind_of(work: Work, field: str) -> set[str]:
    """What a field points to, by its name or by what a tool says of it: "assignee is an agent id"."""
    said = [
        schema_of(work, tool, field)["description"]
        for tool in work.offered
        if field in properties(tool.parameters)
    ]
    before = {a for text in said for a, b in zip(words(text), words(text)[1:], strict=False) if b == "id"}
    return before & {word for tool in work.reads for word in words(tool.name)} if stem(field) else set()


def fills(work: Work, table: Table, column: Column, tool: ToolSpec, parameter: str) -> float:
    """How surely a column holds what a parameter takes: 1 by their names, less by the look of its values."""
    part, field, schema = table.parts[column[0]], column[1], schema_of(work, tool, parameter)
    schema |= {"type": "string"} | schema.get("items", {}) if schema.get("type") == "array" else {}
    values = table.having(table.rows[:20]).values(column)
    if field == TEXT or not _can_take(schema, values):
        return 0
    looks, wants_id = shape(values[0]), is_key(parameter) or "id" in words(schema["description"])
    if (is_key(parameter) and " " in looks and field != parameter) or (is_name(parameter) and is_key(field)):
        return 0
    is_bare, source = field == BARE or is_code(field), work.tools.get(part.tool)
    ours = set() if is_bare else kind_of(work, field) or stem(field)
    theirs = kind_of(work, parameter) or stem(parameter) or nouns(work, tool.name)
    is_own = field == part.key or (not ours and not is_name(field))
    if words(field) == words(parameter) and ours:
        return 1.0
    if ours and not is_name(field) and (ours <= theirs or (theirs <= ours and is_key(field))):
        return 0.95
    of = set(words(about(source))[1:]) if source and is_bare else nouns(work, part.tool or part.noun)
    takes_key = wants_id or theirs <= set(words(tool.name))
    if theirs & of and (
        field == parameter or (is_own and (takes_key or theirs <= of) and not is_name(parameter))
    ):
        return 0.9
    if field == parameter and field != "id" and not str(values[0]).isdecimal():
        return 0.8
    if shown := examples(schema):
        is_alike = skeleton(looks) in map(skeleton, shown) and is_key(field) and not is_own
        return 0.85 if looks in map(shape, shown) and looks != "9" else 0.35 * is_alike
    if not takes_key or re.search("[ @]", looks) or table.kind(column) == "moment" or is_name(field):
        return 0
    # Only a read can be tried on less. Numbers are ids of many things, so there the names must be near.
    nearness = work.meaning.near(" ".join(sorted(ours)) or part.noun, " ".join(sorted(theirs)))
    is_coded = "9" in looks != "9" and table.kind(column) == "text"
    is_pointer = (is_key(field) or field == BARE) and (is_coded or not is_own or not part.tool)
    is_near = nearness >= (0.6 if is_own else 0.3 if is_coded else 0.5)
    return 0.3 + 0.4 * max(nearness, 0) if is_pointer or is_near else 0
