"""A tool's parameters in a form that survives Ollama, which drops every keyword it does not know."""

import json
from typing import Any

_KEPT = {"type", "description", "enum", "items", "anyOf", "properties", "required"}
_NOISE = {"title", "$defs", "definitions", "$schema", "$ref"}


def spelled_out(given: Any) -> dict[str, Any]:
    """The schema with its bounds, formats and defaults repeated in the descriptions."""
    if not isinstance(given, dict):
        return {}  # Ollama cannot decode the schemas `true` and `false`.
    schema = dict(given)
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    if branches := schema.pop("oneOf", None) or schema.get("anyOf"):
        schema["anyOf"] = [spelled_out(branch) for branch in branches]
    if "items" in schema:
        schema["items"] = spelled_out(schema["items"])
    if "properties" in schema:
        schema["properties"] = {name: spelled_out(part) for name, part in schema["properties"].items()}
    # Most chat templates show only a parameter's own description, so a branch's limits move up into it.
    limits = [limit for part in (schema, *schema.get("anyOf", ())) for limit in _limits(part)]
    if limits:
        schema["description"] = f"{schema.get('description', '')} ({', '.join(limits)})".lstrip()
    return schema


def _limits(schema: dict[str, Any]) -> list[str]:
    return [
        f"{key}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in schema.items()
        if key not in _KEPT | _NOISE and value is not None and (key, value) != ("additionalProperties", False)
    ]
