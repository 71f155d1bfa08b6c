"""A tool's JSON Schema in two reduced forms: one for a grammar, and one for a prompt."""

import json
import re
from collections.abc import Collection
from typing import Any

from surefoot.core.messages import ToolSpec

Schema = dict[str, Any]

_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_FORMATS = ("date", "uuid")
_TYPE_NAMES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "object": "dict"}
_TYPES = (*_TYPE_NAMES, "array", "null")
_DEPTH = 6
_LONGEST_COUNTED_LIST = 20
_LONGEST_DESCRIPTION = 400


def properties(schema: Schema) -> dict[str, Schema]:
    """An object's parameters. `true` stands for a schema that takes anything."""
    listed = schema.get("properties") or {}
    return {
        name: part if isinstance(part, dict) else {} for name, part in listed.items() if part is not False
    }


def required(schema: Schema) -> list[str]:
    names = schema.get("required")
    return names if isinstance(names, list) else []


def for_grammar(schema: Any, root: Schema | None = None, depth: int = _DEPTH) -> Schema:
    """The part of a schema that any engine can compile. The loop validates against the whole."""
    if not isinstance(schema, dict) or not depth:
        return {}
    root = root or schema
    schema = _flatten(schema, root)
    if "const" in schema or schema.get("enum"):
        return {"enum": schema.get("enum") or [schema["const"]]}
    choices = schema.get("anyOf") or schema.get("oneOf")
    if choices and "properties" not in schema:
        shared = {key: value for key, value in schema.items() if key not in ("anyOf", "oneOf")}
        options = [shared | choice for choice in choices if isinstance(choice, dict)]
        return {"anyOf": [for_grammar(option, root, depth - 1) for option in options] or [{}]}
    kind = schema.get("type", "object" if "properties" in schema else None)
    if isinstance(kind, list):
        return {"anyOf": [for_grammar(schema | {"type": one}, root, depth) for one in kind] or [{}]}
    if kind == "object":
        return _object(schema, root, depth)
    if kind == "array":
        sizes = {
            key: schema[key]
            for key in ("minItems", "maxItems")
            if schema.get(key, 99) <= _LONGEST_COUNTED_LIST
        }
        first = [for_grammar(part, root, depth - 1) for part in schema.get("prefixItems", ())]
        rest = {"items": for_grammar(schema.get("items"), root, depth - 1), **sizes}
        return {"type": kind, **({"prefixItems": first} if first else {}), **rest}
    if kind == "string" and schema.get("format") in _FORMATS:
        return {"type": kind, "format": schema["format"]}
    # Bounds are left to validation: a grammar would quietly turn a request for 50 into one for 5.
    return {"type": kind} if kind in _TYPES else {}


def arguments_schema(tool: ToolSpec, settled: Collection[str] = ()) -> Schema:
    """The grammar's schema for the arguments that code has not settled."""
    schema = for_grammar(tool.parameters | {"type": "object"})
    if "properties" in schema:
        schema["properties"] = {
            name: part for name, part in schema["properties"].items() if name not in settled
        }
        schema["required"] = [name for name in schema["required"] if name not in settled]
    return schema


def closed(**parts: Schema) -> Schema:
    return {"type": "object", "properties": parts, "required": list(parts), "additionalProperties": False}


def examples(schema: Schema) -> list[str]:
    """The identifiers that a parameter's description shows, whole or by their prefix."""
    found = re.findall(r"[A-Za-z][\w-]*\d\w*|\b[a-z]{2,5}_\b", str(schema.get("description", "")))
    return [one + "0" * one.endswith("_") for one in found]


def choices(schema: Schema) -> list[Any]:
    return list(without_null(schema).get("enum") or ())


def listed_values(schema: Schema) -> list[Any]:
    """A parameter's choices, or else the several words that its description quotes."""
    quoted = re.findall(r"""['"]([^\W\d][^\d'"]{0,30})['"]""", str(schema.get("description", "")))
    return choices(schema) or (quoted if len(quoted) > 2 else [])


def _flatten(schema: Schema, root: Schema) -> Schema:
    """Merge in what `$ref` and `allOf` point to."""
    merged = dict(schema)
    parts = list(merged.pop("allOf", []))
    if isinstance(reference := merged.pop("$ref", None), str):
        parts.append({"$ref": reference})
    for part in parts:
        if isinstance(part, dict) and isinstance(part.get("$ref"), str):
            path, part = part["$ref"].split("/")[1:], root
            for key in path:
                part = part.get(key, {}) if isinstance(part, dict) else {}
        if isinstance(part, dict):
            both = {
                "properties": properties(part) | properties(merged),
                "required": required(part) + required(merged),
            }
            merged = part | merged | (both if both["properties"] else {})
    return merged


def _object(schema: Schema, root: Schema, depth: int) -> Schema:
    if "properties" not in schema and schema.get("additionalProperties") is not False:
        values = for_grammar(schema.get("additionalProperties"), root, depth - 1)
        return {"type": "object", "additionalProperties": values or True}
    needed = list(dict.fromkeys(required(schema)))
    parts = {name: {} for name in needed} | properties(schema)  # type: dict[str, Schema]
    reduced = {name: for_grammar(part, root, depth - 1) for name, part in parts.items()}
    return {"type": "object", "properties": reduced, "required": needed, "additionalProperties": False}


def describe(tool: ToolSpec, settled: Collection[str] = ()) -> str:
    """A tool in as few tokens as keep its meaning."""
    shown = _parameters(_flatten(tool.parameters, tool.parameters), _DEPTH)
    parameters = {name: part for name, part in shown.items() if name not in settled}
    entry = {"name": tool.name, "description": _brief(tool.description), "parameters": parameters}
    return json.dumps(entry, ensure_ascii=False)


def _parameters(schema: Schema, depth: int) -> dict[str, Schema]:
    return {
        name: _parameter(part, name in required(schema), depth) for name, part in properties(schema).items()
    }


def _parameter(schema: Schema, needed: bool, depth: int) -> Schema:
    schema = without_null(schema)
    shown: Schema = {"description": _brief(schema["description"])} if schema.get("description") else {}
    shown["type"] = _type_name(schema) + ("" if needed else ", optional")
    inner = schema["items"] if isinstance(schema.get("items"), dict) else schema
    shown |= {key: inner[key] for key in ("enum", "const", "format", "pattern", *_BOUNDS) if key in inner}
    if schema.get("default") is not None:
        shown["default"] = schema["default"]
    if depth and properties(inner):
        shown["properties"] = _parameters(inner, depth - 1)
    return shown


def without_null(schema: Schema) -> Schema:
    """An optional value's schema, as that of the value."""
    real = [part for part in schema.get("anyOf", []) if isinstance(part, dict) and part.get("type") != "null"]
    return (
        real[0] | {key: value for key, value in schema.items() if key != "anyOf"}
        if len(real) == 1
        else schema
    )


def _type_name(schema: Any) -> str:
    if not isinstance(schema, dict):
        return "any"
    kind = schema.get("type")
    if kind == "array":
        return f"List[{_type_name(schema.get('items'))}]"
    choices = [schema | {"type": one} for one in kind] if isinstance(kind, list) else schema.get("anyOf")
    return " | ".join(map(_type_name, choices)) if choices else _TYPE_NAMES.get(str(kind), kind or "any")


def _brief(description: str) -> str:
    text = re.sub(r"\s+", " ", str(description)).strip()
    return text if len(text) <= _LONGEST_DESCRIPTION else text[:_LONGEST_DESCRIPTION].rpartition(" ")[0] + "…"
