"""A tool's result as flat records, whatever shape it came in."""

import json
import re
from typing import Any

from surefoot.text.values import amount, moment, words

Record = dict[str, Any]
BARE, TEXT = "value", "text"
"""The field of a result that is one value, and of one that is prose."""

# How APIs end the name of a field that identifies a record.
_KEYS = {
    "id",
    "uid",
    "uuid",
    "key",
    "code",
    "number",
    "no",
    "num",
    "ref",
    "reference",
    "sku",
    "slug",
    "hash",
    "serial",
}
_PROSE = {"body", "content", "draft", "letter", "message", "text"}  # And one that holds free text.
# And the verbs with which they name a tool that reads.
READS = {"get", "list", "find", "search", "retrieve", "query", "lookup", "fetch", "show", "read", "describe"}
_FIELD = re.compile(r"\s*([^\W\d][\w ]{0,30}): +(.*)")
_ENTRY = re.compile(r"\[(FILE|DIR)\] (\S+(?: \S+)*)")  # A line of a folder's listing.
_CODE = re.compile(r"(?<![\w-])[A-Za-z]{1,8}[-_]?\d[\w-]{0,40}|(?<=#)\d{1,18}")


def is_key(name: str) -> bool:
    return bool(_KEYS.intersection(words(name)[-1:]))


def is_prose(name: str) -> bool:
    return bool(_PROSE.intersection(words(name)[-1:]))


def is_code(name: str) -> bool:
    """Whether a field is one of the identifiers that were picked out of prose."""
    return bool(re.fullmatch(r"\d id", name))


def stem(name: str) -> set[str]:
    """What a field is of: `owner`, for `owner_id`."""
    return set(words(name)) - _KEYS - {"name", "by"}


def parse(text: str) -> Any:
    """JSON, also as several values in a row, which is how MCP servers return a list. Else the text itself."""
    values, at, body = [], 0, text.strip()
    try:
        while at < len(body):
            value, at = json.JSONDecoder().raw_decode(body, at)
            values.append(value)
            at += body[at : at + 1] == "\n"
    except (ValueError, RecursionError):
        return text
    return values[0] if len(values) == 1 else values or text


def records_of(value: Any) -> tuple[list[Record], bool, Record]:
    """The records, whether they came as a list, and the rest of what was wrapped around that list."""
    if isinstance(value, list):
        return [_flat(item) if isinstance(item, dict) else {BARE: item} for item in value], True, {}
    if isinstance(value, dict):
        forms = {tuple(item) if isinstance(item, dict) else None for item in value.values()}
        if len(value) > 1 and len(forms) == 1 and None not in forms:
            return [{"key": key, **_flat(item)} for key, item in value.items()], True, {}
        flat = _flat(value)
        lists = [name for name, item in flat.items() if isinstance(item, list)]
        rest = {name: item for name, item in flat.items() if name not in lists}
        if len(lists) == 1 and not any(is_key(name) or is_name(name) for name in rest):
            return records_of(flat[lists[0]])[0], True, rest
        return [flat] if flat else [], False, {}
    if value is None or value in ("Done; nothing was returned.", "(empty)"):
        return [], False, {}
    if isinstance(value, str) and all(
        entries := [_ENTRY.fullmatch(line) for line in value.splitlines() or [""]]
    ):
        return [{"name": one[2], "type": one[1].lower()} for one in entries if one], True, {}
    if not isinstance(value, str) or not re.search(r"\s", value.strip()):
        return [{BARE: value}], False, {}
    if blocks := _blocks(value):
        return blocks, len(blocks) > 1, {}
    codes = list(dict.fromkeys(_CODE.findall(value[:2000])))[:3]
    return [{TEXT: value, **{f"{place} id": code for place, code in enumerate(codes, 1)}}], False, {}


def _flat(record: Record, prefix: str = "", depth: int = 4) -> Record:
    flat: Record = {}
    for name, value in record.items():
        nested = isinstance(value, dict) and depth
        flat |= _flat(value, f"{prefix}{name}.", depth - 1) if nested else {prefix + name: value}
    return flat


def _blocks(text: str) -> list[Record]:
    """Text that is mostly lines of `Name: value`. A name that comes again starts the next record."""
    lines = [_FIELD.fullmatch(line) for line in text.splitlines() if line.strip()]
    blocks: list[Record] = [{}]
    for name, value in (line.groups() for line in lines if line):
        blocks += [{}] if name in blocks[-1] else []
        blocks[-1][name] = value.strip()
    return blocks if sum(map(bool, lines)) >= max(0.75 * len(lines), 2) and len(blocks[0]) > 1 else []


def is_refusal(records: list[Record]) -> bool:
    """Whether a result is an API's way to say no: one short record, with an `error`."""
    errors = [value for record in records for name, value in record.items() if words(name)[:1] == ("error",)]
    return len(records) == 1 and len(records[0]) <= 3 and any(isinstance(one, str) and one for one in errors)


def is_name(field: str) -> bool:
    return words(field)[-1:] in (("name",), ("title",), ("subject",), ("label",))


def own_key(records: list[Record]) -> str | None:
    """The field that tells records apart: a plain `id` or the like, else the first that can."""
    fields = [
        name
        for name, value in (records[0].items() if records else ())
        if isinstance(value, str | int) and not isinstance(value, bool) and name != TEXT
        if len({str(record.get(name)) for record in records}) == len(records)
    ]
    plain = [name for name in fields if is_key(name) and not stem(name)]
    first = [name for name in fields[:1] if is_key(name) or isinstance(records[0][name], str)]
    return next(iter(plain + first + list(filter(is_key, fields))), None)


def name_fields(record: Record, key: str | None, guess: bool) -> list[str]:
    """The fields by which a person knows a record. The first field of words is the `guess`."""
    texts = [name for name, value in record.items() if isinstance(value, str) and name not in (key, TEXT)]
    named = sorted((name for name in texts if is_name(name) and "." not in name), key=lambda n: len(words(n)))
    if halves := [name for name in named if words(name)[0] in ("first", "last", "given", "family")]:
        return halves
    others = [
        name
        for name in texts
        if guess
        and not (
            is_key(name) or moment(record[name]) or amount(record[name]) or _CODE.fullmatch(record[name])
        )
    ]
    return (named or others)[:1]
