"""Holding an action's arguments to the order. None is ever changed: a draft that strays is written again."""

from collections.abc import Sequence
from typing import Any

from surefoot.core.messages import ToolSpec
from surefoot.guides.small import drafting
from surefoot.guides.small.filters import SAME, scale
from surefoot.guides.small.identifiers import takes_record
from surefoot.guides.small.meaning import WEAK, spaced
from surefoot.guides.small.query import Order
from surefoot.guides.small.records import is_key
from surefoot.guides.small.schemas import (
    Schema,
    arguments_schema,
    choices,
    properties,
    required,
    without_null,
)
from surefoot.guides.small.table import shown
from surefoot.guides.small.tracing import basis, mention
from surefoot.guides.small.work import Work
from surefoot.text.values import numbers_in, quotes, words

UNKNOWN = "?"


async def checked(
    work: Work, order: Order, text: str, tool: ToolSpec, drafted: dict[str, Any], doubts: list[str]
) -> dict[str, Any]:
    """The draft, or a new one under a grammar with the options that the order gives and no others."""
    meaning, clause, schema = work.meaning, order.clause, arguments_schema(tool)
    parts, needed, declared = dict(properties(schema)), list(required(schema)), properties(tool.parameters)
    spare = [arg for arg in clause.texts("arg") if not is_used(work, arg, tool, [drafted])]
    named = " ".join(clause.texts("name"))
    rest = " ".join(
        word for word in clause.text.split() if not any(quotes(name, word) for name in clause.texts("name"))
    )
    for name, part in ((name, without_null(declared.get(name, {}))) for name in list(parts)):
        value, kind = drafted.get(name, part.get("default")), part.get("type")
        is_set = name in required(schema) or value not in (part.get("default"), None, "")
        is_quoted = (
            value != UNKNOWN
            and basis(meaning, work.message + " " + clause.text, name, value, part) == "quoted"
        )
        options = [
            option for option in choices(part) if isinstance(option, str) and not quotes(tool.name, option)
        ]
        said = [option for option in options if quotes(rest, option)]
        said = said or [
            option for option in options if name not in needed and mention(meaning, rest, option)[1] >= SAME
        ]
        held: list[Any] = [] if value in said else said
        if kind in ("integer", "number") and not is_key(name):
            amounts = [(n, n * scale(arg, name)) for arg in clause.texts("arg") for n in numbers_in(arg)]
            held = [float(own) if own % 1 else int(own) for raw, own in amounts if raw == value != own]
            if is_set and not held and all(raw != value for raw, _ in amounts) and is_quoted:
                loose = (
                    n * scale(arg, name) for arg in spare for n in numbers_in(arg)
                )  # It took a name's number.
                held = [float(own) if own % 1 else int(own) for own in loose if quotes(named, value)]
            needed += [name] if not is_set and any(map(numbers_in, spare)) else []
        elif (
            kind == "string"
            and not choices(part)
            and is_set
            and not is_quoted
            and not takes_record(work, tool, name)
        ):
            held = (
                []
                if "date" in words(f"{name} {part.get('format')}")
                else [arg for arg in spare if not numbers_in(arg) or " " in arg]
            )
        if held:
            parts[name], needed = {"enum": held}, [*needed, name]
        elif kind == "boolean" and name not in required(schema):
            near = mention(meaning, rest, name)[1]
            if not is_set and near >= SAME and not quotes(tool.name, spaced(name)):
                needed.append(name)
            elif (
                is_set
                and near < SAME
                and (near >= WEAK + 0.1 or spare or any(c.mood == "dont" for c in order.limits))
            ):
                doubts.append(
                    f"I am not sure that you asked for {name} = {shown(value)}."
                )  # It may be a dry run.
            elif is_set and near < SAME:
                del parts[name]
        elif (
            is_set
            and not is_quoted
            and name not in needed
            and not (is_key(name) and value != UNKNOWN and len(clause.of("name")) > 1)
        ) and not (spare and basis(meaning, clause.text, name, value, part) == "implied"):
            del parts[name]
    if parts == properties(schema) and needed == required(schema):
        return drafted
    work.note(
        "refused", f"The draft {tool.name}({shown(drafted)}) strayed from the order, so it was written again."
    )
    # The second draft may not add what the first left out.
    parts = {name: part for name, part in parts.items() if name in (*needed, *drafted)}
    parts |= {
        name: {"enum": [drafted[name]]}
        for name in parts
        if name in drafted and takes_record(work, tool, name)
    }
    tighter = schema | {"properties": parts, "required": list(dict.fromkeys(needed))}
    arguments = await drafting.fill(work, drafting.prompt(work, text), tool.name, tighter) if parts else {}
    for name in needed[len(required(schema)) :]:
        if isinstance(arguments.get(name), bool) and arguments[name] == declared[name].get("default", False):
            doubts.append(f"You mention {spaced(name)}, but the call leaves it as it is.")
    return arguments


def grammar(work: Work, tool: ToolSpec, said: list[str]) -> Schema:
    """An action's schema, with each id held to what was said. Left free, a small model makes one up."""
    schema = arguments_schema(tool)
    ids = [
        name
        for name, part in properties(schema).items()
        if takes_record(work, tool, name) and part.get("type") != "array"
    ]
    if work.reads and ids:
        schema["properties"] |= {name: {"enum": [*dict.fromkeys(said), UNKNOWN]} for name in ids}
    return schema


def is_used(
    work: Work, said: str, tool: ToolSpec, calls: Sequence[dict[str, Any]], besides: Sequence[str] = ()
) -> bool:
    """Whether some words of an order went into an argument, or into one of the phrases `besides`."""
    schemas, numbers = properties(tool.parameters), set(numbers_in(said))
    pairs = [(name, value) for call in calls[:20] for name, value in call.items()]
    texts = [*besides, *(str(value) for _, value in pairs)]
    if any(quotes(text, said) or (numbers & set(numbers_in(text))) for text in texts):
        return True
    return any(
        basis(work.meaning, said, name, value, schemas.get(name, {})) == "quoted"
        or any(number * scale(phrase, name) == value for number in numbers for phrase in (said, work.message))
        for name, value in pairs
    )
