"""Checking a call's arguments, and saying what is wrong in words that a model can act on."""

import copy
import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

from surefoot.core.errors import InputError
from surefoot.tools.argument_repair import branches, fitting, is_plain, part
from surefoot.tools.schema import Schema

if TYPE_CHECKING:
    from pydantic import BaseModel

_NOUNS = {
    "string": "text",
    "integer": "an integer",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
    "null": "null",
}
_FORMATS = {
    "date": "a date as YYYY-MM-DD",
    "date-time": "a date and time as YYYY-MM-DDTHH:MM:SS",
    "time": "a time as HH:MM:SS",
    "duration": "a duration as in ISO 8601, such as PT1H30M",
}
_BOUNDS = {
    "minimum": "of at least {}",
    "maximum": "of at most {}",
    "exclusiveMinimum": "above {}",
    "exclusiveMaximum": "below {}",
    "multipleOf": "divisible by {}",
    "minLength": "of at least {} characters",
    "maxLength": "of at most {} characters",
    "minItems": "of at least {} items",
    "maxItems": "of at most {} items",
    "pattern": "matching {}",
    "uniqueItems": "with no item twice",
}
_OWN_WORDS = ("value_error", "assertion_error")  # Raised by a validator that the user wrote.


class Invalid(Exception):
    """Arguments that must not be run."""

    def __init__(self, problems: Iterable[str]) -> None:
        super().__init__("; ".join(list(dict.fromkeys(problems))[:5]))


def shown(value: Any, limit: int = 80) -> str:
    """A value as short JSON."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= limit else f"{text[:limit]}…"


def check_with_model(model: "type[BaseModel]", arguments: Schema, schema: Schema) -> dict[str, Any]:
    """Validate against a function's hints, and return its Python arguments."""
    from pydantic import ValidationError

    if problems := _misfits(arguments, schema, schema, ()):
        raise Invalid(problems)
    try:
        # Not strict: that refuses every date and tuple that passes a `before` validator.
        parsed = model.model_validate_json(json.dumps(arguments))
    except ValidationError as error:
        raise Invalid(
            _problem(e["loc"], arguments, schema, e["msg"] if e["type"] in _OWN_WORDS else None)
            for e in error.errors()
        ) from None
    return {field.alias or name: getattr(parsed, name) for name, field in model.model_fields.items()}


class SchemaChecker:
    """Validates against a raw JSON Schema."""

    def __init__(self, schema: Schema) -> None:
        import jsonschema
        import referencing

        kind = jsonschema.validators.validator_for(schema, default=jsonschema.Draft202012Validator)
        try:
            kind.check_schema(schema)
        except jsonschema.SchemaError as error:
            raise InputError(f"its parameters are not a valid JSON Schema: {error.message}") from None
        # An empty registry, or a `$ref` in a stranger's schema would be fetched from the network.
        self._validator = kind(schema, registry=referencing.Registry(), format_checker=kind.FORMAT_CHECKER)

    def check(self, arguments: Schema, schema: Schema) -> dict[str, Any]:
        """Return a copy of the arguments, which the tool is free to change."""
        problems = _misfits(arguments, schema, schema, ())
        for error in () if problems else self._validator.iter_errors(arguments):
            path = list(error.absolute_path)
            if error.validator == "required":
                missing = set(cast(list[str], error.validator_value)) - set(cast(Schema, error.instance))
                problems += [_problem([*path, key], arguments, schema) for key in sorted(missing)]
            else:
                explained = error.validator in ("type", "enum", "const", *_BOUNDS) and path
                problems.append(_problem(path, arguments, schema, None if explained else error.message[:200]))
        if problems:
            raise Invalid(problems)
        return copy.deepcopy(arguments)


def _misfits(value: Any, schema: Any, root: Schema, path: tuple[str | int, ...]) -> list[str]:
    """Faults of shape, and what pydantic would guess at: true for 1, or digits for a Unix time."""
    if is_plain(value, schema):
        return []
    options = fitting(value, schema, root)
    if isinstance(value, str) and re.fullmatch(r"[-+]?[.\d]*", value):
        options = [option for option in options if option.get("format") not in _FORMATS]
    if not options:
        return [f"{_name(path)} must be {_describe(schema, root)}, but got {shown(value)}"]
    return min((_misfits_inside(value, option, root, path) for option in options), key=len)


def _misfits_inside(value: Any, schema: Schema, root: Schema, path: tuple[str | int, ...]) -> list[str]:
    if isinstance(value, list):
        return [p for i, v in enumerate(value) for p in _misfits(v, part(schema, i), root, (*path, i))]
    if not isinstance(value, dict):
        return []
    problems = []
    for key, item in value.items():
        if (inner := part(schema, key)) is False:
            known = ", ".join(schema.get("properties", ()))
            real = f"the parameters are {known}" if known else "it takes none"
            problems.append(f"{_name((*path, key))} is not a parameter ({real})")
        else:
            problems += _misfits(item, inner, root, (*path, key))
    return problems + [
        f"{_name((*path, key))} is missing: it must be {_describe(part(schema, key), root)}"
        for key in schema.get("required", ())
        if key not in value
    ]


def _problem(location: Sequence[str | int], value: Any, root: Schema, message: str | None = None) -> str:
    """Follow a validator's path through the arguments and the schema together."""
    path: list[str | int] = []
    schema = root
    for key in location:
        options = branches(schema, root)
        if isinstance(value, list) and isinstance(key, int) and key < len(value):
            parts = [part(option, key) for option in options]
        elif isinstance(value, dict):
            parts = [o["properties"][key] for o in options if key in o.get("properties", {})]
            if key not in value and not parts and not any(key in o.get("required", ()) for o in options):
                continue  # pydantic puts the name of a union's member into the path.
            parts = parts or [o.get("additionalProperties") for o in options]
        else:
            continue
        path.append(key)
        schema = {"anyOf": [each for each in parts if isinstance(each, dict)] or [{}]}
        if isinstance(value, dict) and key not in value:
            return f"{_name(path)} is missing: it must be {_describe(schema, root)}"
        value = value[key]
    if message:
        return f"{_name(path)}: {message}" if path else message
    return f"{_name(path)} must be {_describe(schema, root)}, but got {shown(value)}"


def _name(path: Iterable[str | int]) -> str:
    return shown("".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).removeprefix("."))


def _describe(schema: Schema, root: Schema) -> str:
    return " or ".join(dict.fromkeys(_describe_one(option) for option in branches(schema, root)))


def _describe_one(schema: Schema) -> str:
    if "const" in schema:
        return shown(schema["const"])
    if "enum" in schema:
        return "one of " + ", ".join(shown(choice) for choice in schema["enum"][:40])
    if form := schema.get("format"):
        return _FORMATS.get(form, f"a valid {form}")
    noun = _NOUNS.get(schema.get("type", ""), "a valid value")
    if "minimum" in schema and "maximum" in schema and "multipleOf" not in schema:
        return f"{noun} from {schema['minimum']} to {schema['maximum']}"
    bounds = " and ".join(words.format(schema[key]) for key, words in _BOUNDS.items() if key in schema)
    return f"{noun} {bounds}".strip()
