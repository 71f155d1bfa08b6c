"""Read the usual `mcpServers` file, or the same thing as a mapping."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from surefoot.core.errors import InputError
from surefoot.core.messages import Effect

McpConfig = str | os.PathLike[str] | Mapping[str, Any]

_SHAPE = 'Write {"mcpServers": {"NAME": {"command": "...", "args": [...]}}}, or give a server a "url".'
_VARIABLE = re.compile(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}")
_SHORTEST_SECRET = 8  # Below this a value is a setting, such as "1" or "debug".


class ServerConfig(BaseModel):
    """One server. Keys that only other clients know are ignored, so that one file serves them all."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str | None = None
    url: str = Field("", validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    type: str = Field("", validation_alias=AliasChoices("type", "transport"))
    headers: dict[str, str] = {}
    trusted: list[str] | bool = False
    # Other clients have "tools" and "timeout" too, each with a meaning and a unit of its own.
    only: list[str] | None = None
    without: list[str] = []
    prefix: str = Field("", pattern=r"^(\w[\w./:-]{0,31})?$")
    timeout_seconds: float | None = Field(None, alias="timeoutSeconds", gt=0, allow_inf_nan=False)
    effects: dict[str, Effect] = {}

    @property
    def is_sse(self) -> bool:
        """It speaks the older transport over HTTP."""
        return self.type == "sse" or (not self.type and self.url.endswith("/sse"))

    @property
    def named_tools(self) -> dict[str, set[str]]:
        """The tools that are named, by what for."""
        return {
            "to trust": set(self.trusted) if isinstance(self.trusted, list) else set(),
            'for "only"': set(self.only or ()),
            'for "without"': set(self.without),
            'for "effects"': self.effects.keys() - {"*"},
        }

    def trusts(self, names: set[str]) -> bool:
        """`names` are those of one tool, here and below."""
        return self.trusted if isinstance(self.trusted, bool) else not names.isdisjoint(self.trusted)

    def offers(self, names: set[str]) -> bool:
        return names.isdisjoint(self.without) and (self.only is None or not names.isdisjoint(self.only))

    def effect_of(self, names: set[str]) -> Effect | None:
        return next((self.effects[name] for name in (*sorted(names), "*") if name in self.effects), None)

    def redact(self, text: str) -> str:
        """Hide what may be a credential: the address, and the values of `env` and `headers`."""
        tokens = [word for value in self.headers.values() for word in value.split()]
        for secret in sorted([self.url, *self.env.values(), *tokens], key=len, reverse=True):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[hidden]")
        return text


def read_config(config: McpConfig) -> dict[str, ServerConfig]:
    """The servers that are not disabled, by name."""
    source = "The MCP configuration" if isinstance(config, Mapping) else os.fspath(config)
    data = config if isinstance(config, Mapping) else _read_file(source)
    servers = data.get("mcpServers", data.get("servers", data)) if isinstance(data, Mapping) else None
    if not isinstance(servers, Mapping) or not all(isinstance(one, Mapping) for one in servers.values()):
        raise InputError(f"{source} does not list MCP servers. {_SHAPE}")
    return {
        name: _read_server(f'{source}, server "{name}"', entry)
        for name, entry in servers.items()
        if not entry.get("disabled")
    }


def _read_file(path: str) -> Any:
    try:
        return json.loads(Path(path).expanduser().read_bytes())
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Give the path of an mcpServers file."
        ) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}. Save it as plain JSON, with no comments.") from None


def _read_server(place: str, entry: Mapping[str, Any]) -> ServerConfig:
    def variable(match: re.Match[str]) -> str:
        if (value := os.environ.get(match[1], match[2])) is None:
            raise InputError(f"{place} uses the environment variable {match[1]}, which is not set. Set it.")
        return value

    def expand(text: str) -> str:
        return _VARIABLE.sub(variable, text)

    try:
        server = ServerConfig.model_validate({k: v for k, v in entry.items() if v is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f'{place}, "{first["loc"][0]}": {first["msg"]}.') from None
    server.command, server.url = os.path.expanduser(expand(server.command)), expand(server.url)
    server.cwd = server.cwd and os.path.expanduser(expand(server.cwd))
    server.args = [expand(argument) for argument in server.args]
    server.env = {name: expand(value) for name, value in server.env.items()}
    server.headers = {name: expand(value).strip() for name, value in server.headers.items()}
    if bool(server.command) == bool(server.url):
        raise InputError(f'{place} needs either "command" or "url". {_SHAPE}')
    if server.url and not server.url.startswith(("http://", "https://")):
        raise InputError(f'{place}: "url" must start with http:// or https://.')
    return server
