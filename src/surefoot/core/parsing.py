"""From a journal's JSON to its records, with the type of each field checked."""

from dataclasses import fields, is_dataclass
from functools import cache, lru_cache
from types import UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

from surefoot.core.events import ChildStopped, ModelReplied, Record, RunStopped, ToolsConsulted
from surefoot.core.messages import Choice, Due, Opaque, ToolCall, Usage

T = TypeVar("T")
_AS_GIVEN = ("preview", "reason", "conclusion", "prompt")  # The user's code gives these, unchecked.
_RECORDS = {vars(kind)["type"]: kind for kind in Record.__subclasses__()}


def parse_record(data: dict[str, Any]) -> Record:
    """The inverse of `to_dict`. Raises `KeyError` or `TypeError` for what is not a record."""
    record: Record = _build(_RECORDS[data["type"]], data)
    if isinstance(record, (ModelReplied, RunStopped, ChildStopped)):
        record.usage = _build(Usage, data.get("usage", {}))
    if isinstance(record, ModelReplied):
        record.calls = tuple([_build(ToolCall, call) for call in data["calls"]])
        record.choices = tuple([_build(Choice, choice) for choice in data.get("choices", ())])
        record.opaque = _build(Opaque, data["opaque"]) if record.opaque else None
    elif isinstance(record, ToolsConsulted):
        record.due = {name: _build(Due, due) for name, due in data["due"].items()}
    if not data.keys() <= vars(record).keys():  # A later version's fields come back from `to_dict`.
        vars(record).update((name, data[name]) for name in data if not hasattr(record, name))
    return record


def _build(kind: type[T], data: dict[str, Any]) -> T:
    unknown, lists = _check_shape(cast(Any, kind), tuple(data), tuple(map(type, data.values())))
    for name, inner in lists:
        if not all(isinstance(item, inner) for item in data[name]):
            raise TypeError(name)
    return kind(**({name: data[name] for name in data.keys() - unknown} if unknown else data))


@lru_cache(512)
def _check_shape(
    kind: Any, names: tuple[str, ...], classes: tuple[type, ...]
) -> tuple[set[str], list[tuple[str, Any]]]:
    """Check the classes of some fields' values. A long journal has only a few such shapes.

    Returns the names that are no fields, and the lists whose items are still to be checked.
    """
    known, given = _json_types(kind), dict(zip(names, classes, strict=True))
    checked = [name for name in given if name in known and name not in _AS_GIVEN]
    for name in checked:
        if not issubclass(given[name], known[name][0]):
            raise TypeError(name)
    return given.keys() - known.keys(), [(name, known[name][1]) for name in checked if known[name][1]]


@cache
def _json_types(kind: Any) -> dict[str, tuple[Any, Any]]:
    """For each field, the classes that its stored value may have and, for a list, those of its items."""

    def classes(hint: Any) -> Any:
        origin = get_origin(hint) or hint
        if origin in (Union, UnionType):
            return tuple(map(classes, get_args(hint)))
        stored = {
            Any: object,
            bool: object,
            Literal: str,
            tuple: list,
            int: (int, float),
            float: (int, float),
        }
        return dict if is_dataclass(origin) else stored.get(origin, origin)

    return {
        each.name: (classes(each.type), get_origin(each.type) is list and classes(get_args(each.type)[0]))
        for each in fields(kind)
    }
