"""Harmless slips of type, such as "5" for 5, are mended where only one reading exists."""

import json
import re
from typing import Any

from surefoot.tools.schema import Schema, resolve

_INTEGER = re.compile(r"[+-]?[0-9]{1,30}(\.0{1,2})?")
_NUMBER = re.compile(r"[+-]?[0-9]{0,30}\.?[0-9]{1,30}([eE][+-]?[0-9]{1,2})?")
_KINDS = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "string",
    list: "array",
    dict: "object",
}
_SIMPLE = ("string", "integer", "number", "boolean")
_RICH = frozenset(("$ref", "anyOf", "oneOf", "enum", "format"))


def branches(schema: Any, root: Schema, depth: int = 0) -> list[Schema]:
    """The alternatives that a schema allows, each with one type at most."""
    if not isinstance(schema, dict) or depth > 8:
        return [{}]
    if "$ref" in schema:
        return branches(resolve(schema["$ref"], root), root, depth + 1)
    if "properties" not in schema and (options := schema.get("anyOf") or schema.get("oneOf")):
        return [branch for option in options for branch in branches(option, root, depth + 1)]
    if isinstance(kinds := schema.get("type"), list):
        return [{**schema, "type": kind} for kind in kinds]
    return [{"type": "object", **schema} if "properties" in schema else schema]


def fitting(value: Any, schema: Any, root: Schema) -> list[Schema]:
    """The alternatives of the value's own type. Among objects, a tag such as `"kind": "cat"` chooses."""
    options = [option for option in branches(schema, root) if _fits(value, option)]
    if len(options) > 1 and isinstance(value, dict):
        return [option for option in options if _tags_match(value, option)] or options
    return options


def part(schema: Schema, key: str | int) -> Any:
    """The schema of an object's value or of a list's item."""
    if isinstance(key, int):
        first = schema.get("prefixItems", [])
        return first[key] if key < len(first) else schema.get("items")
    rest = None if "patternProperties" in schema else schema.get("additionalProperties")
    return schema.get("properties", {}).get(key, rest)


def is_plain(value: Any, schema: Any) -> bool:
    """Whether it is one value of the one type that is wanted, as most arguments are."""
    kind = _KINDS[type(value)]
    return (
        kind in _SIMPLE
        and isinstance(schema, dict)
        and schema.get("type") == kind
        and _RICH.isdisjoint(schema)
    )


def mend(value: Any, schema: Any, root: Schema) -> Any:
    """The value as the schema wants it, or unchanged for validation to refuse."""
    if is_plain(value, schema):
        return value
    if options := fitting(value, schema, root):
        return _mend_inside(value, options[0], root) if len(options) == 1 else value
    readings = [(r, option) for option in branches(schema, root) for r in _readings(value, option)]
    if readings and all(reading == readings[0][0] for reading, _ in readings):
        return _mend_inside(*readings[0], root)
    return value


def _fits(value: Any, schema: Schema) -> bool:
    kind, wanted = _KINDS[type(value)], schema.get("type")
    return wanted in (None, kind) or (wanted, kind) == ("number", "integer")


def _tags_match(value: Schema, schema: Schema) -> bool:
    parts = ((item, part(schema, key)) for key, item in value.items())
    return all(inner.get("const", item) == item for item, inner in parts if isinstance(inner, dict))


def _readings(value: Any, schema: Schema) -> list[Any]:
    text = value.strip() if isinstance(value, str) else ""
    match schema.get("type"):
        case "integer" | "number" if _INTEGER.fullmatch(text):
            return [int(text.partition(".")[0])]
        case "number" if _NUMBER.fullmatch(text):
            return [float(text)]
        case "integer" if type(value) is float and value.is_integer():
            return [int(value)]
        case "boolean" if text.lower() in ("true", "false"):
            return [text.lower() == "true"]
        case "null" if text.lower() in ("null", "none"):
            return [None]
        case "string" if type(value) is int:  # Not a float: 3.10 has already become 3.1.
            return [str(value)]
        case "array" | "object" if text.startswith(("[", "{")):
            parsed = parse_json(text)
            return [parsed] if parsed is not None and _fits(parsed, schema) else []
        case "array" if type(value) in (int, float, dict) or (text and "," not in text):
            return [[value]]
    return []


def _mend_inside(value: Any, schema: Schema, root: Schema) -> Any:
    if isinstance(value, dict):
        mended = {key: mend(item, part(schema, key), root) for key, item in value.items()}
        # A null for an optional value that cannot be null means that it is left out.
        return {
            key: item
            for key, item in mended.items()
            if item is not None or key in schema.get("required", ()) or fitting(None, part(schema, key), root)
        }
    if isinstance(value, list):
        return [mend(item, part(schema, index), root) for index, item in enumerate(value)]
    if isinstance(value, str) and value not in (choices := schema.get("enum", [value])):
        same = [c for c in choices if isinstance(c, str) and c.casefold() == value.strip().casefold()]
        return same[0] if len(same) == 1 else value
    return value


MAX_DEPTH = 32
_lenient, _finite = json.JSONDecoder(strict=False).decode, json.JSONEncoder(allow_nan=False).encode


def parse_json(text: str) -> Any:
    """JSON that is finite and not nested too deep, or else None."""
    try:
        value = _lenient(text)
        _finite(value)
    except (ValueError, RecursionError):
        return None
    level = [value]
    for _ in range(MAX_DEPTH):
        nests = [
            item.values() if isinstance(item, dict) else item for item in level if type(item) in (list, dict)
        ]
        if not (level := [child for nest in nests for child in nest]):
            return value
    return None
