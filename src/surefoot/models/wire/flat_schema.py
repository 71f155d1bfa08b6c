"""A tool's parameters as one plain object, for APIs that refuse alternatives at the top of a schema.

The flat form accepts more than the original, against which every call is still validated.
"""

import json
from dataclasses import replace
from typing import Any

from surefoot.core.messages import ToolSpec
from surefoot.tools.schema import Schema, resolve

_CHOICES = ("anyOf", "oneOf")
_REFUSED = (*_CHOICES, "allOf", "not", "enum", "const")
_DEEPEST = 8


def flattened(tool: ToolSpec) -> ToolSpec:
    """The rules that the schema no longer holds go into the description."""
    schema = tool.parameters
    if not (rules := {key: schema[key] for key in _REFUSED if key in schema}):
        return tool
    properties, required = _merged(schema, schema, 0)
    flat = {key: value for key, value in schema.items() if key not in (*_REFUSED, "unevaluatedProperties")}
    flat |= {"type": "object", "properties": properties} | ({"required": required} if required else {})
    told = f"The arguments must also fit this JSON Schema: {json.dumps(rules, ensure_ascii=False)}"
    return replace(tool, description=f"{tool.description}\n\n{told}".lstrip(), parameters=flat)


def _merged(node: Any, root: Schema, depth: int) -> tuple[Schema, list[str]]:
    """Every property that `node` may have, and those that it must have whichever branch is taken."""
    if not isinstance(node, dict) or depth > _DEEPEST:
        return {}, []
    together = [*node.get("allOf", ()), *([resolve(node["$ref"], root)] if "$ref" in node else ())]
    parts = [(node.get("properties", {}), node.get("required", []))]
    parts += [_merged(part, root, depth + 1) for part in together]
    for key in _CHOICES:
        if options := [_merged(option, root, depth + 1) for option in node.get(key, ())]:
            always = [name for name in options[0][1] if all(name in needed for _, needed in options)]
            either = _joined("anyOf", [properties for properties, _ in options])
            # A branch narrows a shared property only for itself.
            parts.append(({name: part for name, part in either.items() if name not in parts[0][0]}, always))
    required = dict.fromkeys(name for _, needed in parts for name in needed)
    return _joined("allOf", [properties for properties, _ in parts]), list(required)


def _joined(keyword: str, groups: list[Schema]) -> Schema:
    forms: dict[str, list[Any]] = {}
    for properties in groups:
        for name, part in properties.items():
            if part is not False and part not in forms.setdefault(name, []):
                forms[name].append(part)
    return {name: parts[0] if len(parts) == 1 else {keyword: parts} for name, parts in forms.items()}
