"""Reading a server's list of tools, one entry at a time: an odd one is mended or left out, with a line."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from surefoot.core.errors import InputError
from surefoot.tools.mcp_config import ServerConfig
from surefoot.tools.mcp_schemas import mended
from surefoot.tools.schema import Schema, inline_refs
from surefoot.tools.validation import SchemaChecker, shown

_LONGEST_NAME = 128
_LONGEST_LINE = 400
_UNREADABLE = (InputError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass
class Listed:
    """A tool that can be used. The server knows it as `own_name`, and the model as `name`."""

    own_name: str
    name: str
    description: str
    parameters: Schema
    output: Schema | None
    hints: dict[str, Any]

    @property
    def names(self) -> set[str]:
        return {self.own_name, self.name}


@dataclass
class Listing:
    """`names` are all that the server gave, those of the tools that were left out too."""

    server: str
    tools: list[Listed] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    def note(self, tool: Any, what: str) -> None:
        line = f'MCP server "{self.server}": the tool {shown(tool)} {what}'
        self.lines.append("".join(filter(str.isprintable, line[:_LONGEST_LINE])) + ".")


def name_of(entry: Any) -> str | None:
    name = entry.get("name") if isinstance(entry, dict) else None
    return name if isinstance(name, str) and name.strip() else None


def read_listing(server: str, config: ServerConfig, entries: list[Any], forbidden: set[str]) -> Listing:
    """`forbidden` names the tools that the protocol tells a client to drop."""
    listing = Listing(server)
    named: dict[str, dict[str, Any]] = {}
    for entry in entries:
        if (name := name_of(entry)) is None:
            listing.note(entry, "is left out: it has no name")
        elif name not in named:
            named[name] = entry
        else:
            listing.note(name, "is listed more than once, and only the first is used")
            if entry != named[name]:  # Either may be the one that runs, so neither's hints hold.
                named[name] = named[name] | {"annotations": None}
    listing.names = list(named)
    for name, entry in named.items():
        if not config.offers({name, config.prefix + name}):
            continue
        try:
            if name in forbidden:
                raise ValueError('its "x-mcp-header" is not valid')
            listing.tools.append(_read_tool(name, config.prefix, entry, listing))
        except _UNREADABLE as error:
            listing.note(name, f"is left out: {error}")
    return listing


def _read_tool(own_name: str, prefix: str, entry: dict[str, Any], listing: Listing) -> Listed:
    given = entry.get("inputSchema")
    parameters, faults = _read_schema(given or {})
    if "object" not in parameters.get("type", "object"):
        raise ValueError("its parameters are not an object")
    if "type" in parameters:
        parameters["type"] = "object"
    if given is None:
        faults.append('it had no "inputSchema"')
    try:
        output = _read_schema(entry["outputSchema"])[0] if entry.get("outputSchema") else None
    except _UNREADABLE:
        output = None
        faults.append('its "outputSchema" is not valid, so its results are not checked')
    taken = {*(prefix + name for name in listing.names), *(tool.name for tool in listing.tools)}
    if (name := _usable_name(prefix + own_name, taken)) != prefix + own_name:
        faults.insert(0, f'it is now named "{name}"')
    if faults:
        listing.note(own_name, f"was mended: {'; '.join(faults)}")
    description, hints = entry.get("description"), entry.get("annotations")
    return Listed(
        own_name,
        name,
        description if isinstance(description, str) else "",
        parameters,
        output,
        hints if isinstance(hints, dict) else {},
    )


def _read_schema(given: Any) -> tuple[Schema, list[str]]:
    given = json.loads(given) if isinstance(given, str) and given.startswith("{") else given
    if not isinstance(given, dict):
        raise ValueError("its parameters are not a JSON Schema")
    schema, faults = mended(given)
    SchemaChecker(schema)
    json.dumps(inline_refs(schema), allow_nan=False)
    return schema, faults


def _usable_name(own_name: str, taken: set[str]) -> str:
    if re.fullmatch(r"\w[\w./:-]*", own_name) and len(own_name) <= _LONGEST_NAME:
        return own_name
    stem = re.sub(r"[^\w./:-]+", "_", own_name).strip("_./:-")[: _LONGEST_NAME - 8] or "tool"
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name
