"""From a function's signature and docstring to a JSON Schema."""

import functools
import inspect
import re
import sys
import typing
from collections.abc import Callable
from types import UnionType
from typing import TYPE_CHECKING, Annotated, Any, NotRequired, Required

from surefoot.core.errors import InputError
from surefoot.tools.context import Context

if TYPE_CHECKING:
    from pydantic import BaseModel

Schema = dict[str, Any]
_MAPS = ("properties", "patternProperties", "$defs", "definitions")
_CHILDREN = ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not")
_MAX_INLINED = 500


def underlying(function: Callable[..., Any]) -> Any:
    """The function that holds the name, docstring and hints of a callable."""
    while isinstance(function, functools.partial):
        function = function.func
    function = inspect.unwrap(function) if not inspect.ismethod(function) else function
    return function if inspect.isroutine(function) else type(function).__call__


def local_types(function: Callable[..., Any]) -> dict[str, Any]:
    """What a nested function's postponed hints name in the function around it, while that still runs."""
    inner = inspect.unwrap(underlying(function))
    if "<locals>" not in getattr(inner, "__qualname__", ""):
        return {}
    frame = inspect.currentframe()
    while frame and inner.__code__ not in frame.f_code.co_consts:
        frame = frame.f_back
    names = re.findall(r"\w+", repr(inner.__annotations__))
    return {name: frame.f_locals[name] for name in names if frame and name in frame.f_locals}


def parameters_of(function: Callable[..., Any], local: dict[str, Any]) -> list[inspect.Parameter]:
    """The parameters that a caller can fill, with their hints evaluated."""
    bound = function.keywords if isinstance(function, functools.partial) else {}
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name not in bound]
    scope = {"Context": Context, **getattr(inspect.unwrap(underlying(function)), "__globals__", {}), **local}
    return [p.replace(annotation=_evaluated(p, scope)) for p in parameters]


def _evaluated(parameter: inspect.Parameter, scope: dict[str, Any]) -> Any:
    if parameter.annotation is parameter.empty:
        plain = type(parameter.default) in (str, int, float, bool)
        return type(parameter.default) if plain else Any
    if isinstance(parameter.annotation, str) and re.match(r"(\w+\.)*Context\[", parameter.annotation):
        # The type of its `deps` may be imported for a checker alone.
        parameter = parameter.replace(annotation=parameter.annotation.partition("[")[0])
    holder = type("Holder", (), {"__annotations__": {"hint": parameter.annotation}})
    try:
        return for_pydantic(typing.get_type_hints(holder, scope, include_extras=True)["hint"])
    except NameError as error:
        raise InputError(
            f'the type of "{parameter.name}" cannot be found ({error}). Define it at the top of its module'
        ) from None


def for_pydantic(hint: Any) -> Any:
    """On Python 3.11, pydantic takes only the `TypedDict` of `typing_extensions`."""
    if sys.version_info < (3, 12) and typing.is_typeddict(hint):
        import typing_extensions

        fields = {}
        for name, field in typing.get_type_hints(hint, include_extras=True).items():
            unmarked = typing.get_origin(field) not in (Required, NotRequired)
            optional = unmarked and name in hint.__optional_keys__
            fields[name] = for_pydantic(NotRequired[field] if optional else field)
        return typing_extensions.TypedDict(hint.__name__, fields)  # type: ignore[operator]
    origin, old = typing.get_origin(hint), typing.get_args(hint)
    new = tuple(map(for_pydantic, old))
    if new == old:
        return hint
    return (typing.Union if origin is UnionType else origin)[new if len(new) > 1 else new[0]]


def is_context(parameter: inspect.Parameter) -> bool:
    hint = parameter.annotation
    kinds = typing.get_args(hint) if typing.get_origin(hint) in (typing.Union, UnionType) else (hint,)
    return [typing.get_origin(kind) or kind for kind in kinds if kind is not type(None)] == [Context]


def read_docstring(function: Callable[..., Any]) -> tuple[str, dict[str, str]]:
    """The description of a function, and that of each parameter."""
    inner = underlying(function)
    is_object = getattr(inner, "__name__", "") == "__call__" and not inner.__doc__
    text = inspect.getdoc(type(function) if is_object else inner) or ""
    if "\n" not in text:
        return text, {}
    import docstring_parser

    parsed = docstring_parser.parse(text)
    notes = {
        name: " ".join(parameter.description.split())
        for parameter in parsed.params
        for name in re.findall(r"\w+", parameter.arg_name)  # As in "a, b", "- a" and "`a`".
        if parameter.description
    }
    return (parsed.description or "").strip(), notes


def arguments_model(parameters: list[inspect.Parameter]) -> "type[BaseModel]":
    """A model with one field a parameter. Aliases let a parameter have any name, even `schema` or `_id`."""
    from pydantic import Field, create_model

    fields: dict[str, Any] = {
        f"field{index}": (
            Annotated[p.annotation, Field(alias=p.name, **_remark(p.annotation))],
            ... if p.default is p.empty else p.default,
        )
        for index, p in enumerate(parameters)
    }
    return create_model("Arguments", **fields)


def _remark(hint: Any) -> dict[str, Any]:
    """The description in `Annotated[str, "The city."]`."""
    texts = [each for each in getattr(hint, "__metadata__", ()) if isinstance(each, str)]
    return {"description": texts[0]} if texts else {}


def tidied(schema: Schema) -> Schema:
    """One of pydantic's schemas without titles, which only cost tokens, and closed to unknown keys."""

    def tidy(node: Schema) -> Schema:
        node = _map_children({key: value for key, value in node.items() if key != "title"}, tidy)
        if "properties" in node:
            node.setdefault("additionalProperties", False)
        node.pop("discriminator", None)  # It points into `$defs`, which are inlined.
        return node

    return inline_refs(tidy(schema))


def inline_refs(root: Schema) -> Schema:
    """Replace each local `$ref` by its target, as several servers drop them. A recursive one stays."""
    inlined = 0

    def inline(node: Schema, within: tuple[str, ...]) -> Schema:
        nonlocal inlined
        ref = node.get("$ref")
        if isinstance(ref, str):
            target = resolve(ref, root)
            if target is None or ref in within or inlined >= _MAX_INLINED:
                return node
            inlined += 1
            return inline({**target, **{k: v for k, v in node.items() if k != "$ref"}}, (*within, ref))
        return _map_children(node, lambda child: inline(child, within))

    definitions: Schema = {key: root[key] for key in ("$defs", "definitions") if key in root}
    result = inline({key: value for key, value in root.items() if key not in definitions}, ("#",))
    return {**result, **definitions} if "$ref" in repr(result) else result


def resolve(ref: str, root: Schema) -> Schema | None:
    """The part of `root` that a local `$ref` names."""
    first, *path = ref.split("/")
    node: Any = root if first == "#" else None
    for key in path:
        node = node.get(key) if isinstance(node, dict) else None
    return node if isinstance(node, dict) else None


def _map_children(node: Schema, change: Callable[[Schema], Schema]) -> Schema:
    def each(value: Any) -> Any:
        if isinstance(value, list):
            return [each(item) for item in value]
        return change(value) if isinstance(value, dict) else value

    result = dict(node)
    for key, value in node.items():
        if key in _MAPS:
            result[key] = {name: each(child) for name, child in value.items()}
        elif key in _CHILDREN:
            result[key] = each(value)
    return result
