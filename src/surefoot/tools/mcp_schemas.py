"""Mending the JSON Schemas of MCP servers, where a mistake has only one reading."""

import re
from typing import Any

import referencing
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from surefoot.tools.schema import Schema

# What Python, Go, Java and Rust call each type. The empty name stands for any value.
_TYPES = {
    "integer": r"integer|(u?int|[iu](?=\d))\d*|long|short|bigint|[iu]size",
    "number": r"number|(float|f(?=\d))\d*|double|decimal|numeric",
    "string": r"string|str|text|char",
    "boolean": r"boolean|bool",
    "array": r"(array|list|tuple|set|slice|vec|sequence)([\[<].*)?|\[\].+|.+\[\]",
    "object": r"(object|dict|dictionary|map|mapping|struct|record)([\[<].*)?",
    "null": r"null|none|nonetype|nil",
    "": r"any|interface\{\}|",
}
_MAPS = ("properties", "patternProperties", "$defs", "definitions")
_CHILDREN = ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not", "then", "else")


def mended(schema: Schema) -> tuple[Schema, list[str]]:
    """The schema as it was meant, and what was wrong with it. It may still be invalid."""
    mender = _Mender(schema)
    return mender.mend(schema), list(dict.fromkeys(mender.faults))


class _Mender:
    def __init__(self, root: Schema) -> None:
        self.faults: list[str] = []
        self._resolver = referencing.Registry[Any]().resolver_with_root(DRAFT202012.create_resource(root))

    def mend(self, given: Any) -> Any:
        if isinstance(given, list):
            return [self.mend(each) for each in given]
        if isinstance(given, str):
            self.faults.append(f'"{given}" stood for a schema')
            given = {"type": given}
        if not isinstance(given, dict):
            return given
        node = {key: value for key, value in given.items() if not self._is_unusable(key, value)}
        self._mend_type(node)
        self._lift_required(node)
        for key, value in node.items():
            if key in _MAPS and isinstance(value, dict):
                node[key] = {name: self.mend(part) for name, part in value.items()}
            elif key in _CHILDREN:
                node[key] = self.mend(value)
        return node

    def _is_unusable(self, key: str, value: Any) -> bool:
        """What is dropped here is left to the server to check."""
        if value is None and key not in ("default", "const"):
            self.faults.append(f'"{key}" was null')
        elif key in _MAPS and value == []:  # PHP and Lua write an empty object so.
            self.faults.append(f'"{key}" was a list')
        elif key == "required" and isinstance(value, bool):
            self.faults.append('"required" was not a list')
        elif key == "pattern" and not _compiles(value):
            self.faults.append(f"the pattern {value} cannot be checked here")
        elif key == "$ref" and not self._resolves(value):
            self.faults.append(f"{value} is not in the schema")
        else:
            return False
        return True

    def _resolves(self, ref: Any) -> bool:
        try:
            self._resolver.lookup(ref)
        except (Unresolvable, AttributeError, TypeError, ValueError):
            return False
        return True

    def _mend_type(self, node: Schema) -> None:
        given = node.get("type", [])
        names = given if isinstance(given, list) else [given]
        meant = [kind for name in names for kind in _meant(str(name))]
        if meant == names:
            return
        self.faults.append(f'the type "{given}" is not one of JSON Schema\'s')
        kinds = list(dict.fromkeys(meant))
        if "" in kinds:
            del node["type"]
            return
        node["type"] = kinds[0] if len(kinds) == 1 else kinds
        if "array" in kinds:
            node.setdefault("items", {})  # OpenAI refuses an array without it.

    def _lift_required(self, node: Schema) -> None:
        """Draft 3 marked a property as required in its own schema."""
        parts, required = node.get("properties"), node.get("required", [])
        if isinstance(parts, dict) and isinstance(required, list):
            marked = [
                n for n, part in parts.items() if isinstance(part, dict) and part.get("required") is True
            ]
            if missing := [name for name in marked if name not in required]:
                node["required"] = required + missing


def _meant(name: str) -> list[str]:
    plain = name.strip().lower().removeprefix("typing.")
    if optional := re.fullmatch(r"optional\[(.+)\]|\*(.+)", plain):
        return [*_meant(optional[1] or optional[2]), "null"]
    if len(options := re.split(r"\|(?![^\[<]*[\]>])", plain)) > 1:
        return [kind for option in options for kind in _meant(option)]
    return [next((kind for kind, spelt in _TYPES.items() if re.fullmatch(spelt, plain)), name)]


def _compiles(pattern: Any) -> bool:
    try:
        re.compile(pattern)
    except (re.error, TypeError, OverflowError):
        return False
    return True
