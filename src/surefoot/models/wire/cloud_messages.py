"""Anthropic's models in a cloud, whose own credentials and regions the SDK deals with."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import httpx2

from surefoot.core.errors import InputError, ModelError
from surefoot.models.anthropic_messages import MessagesBackend
from surefoot.models.model import Model
from surefoot.models.wire.backend import HttpBackend
from surefoot.models.wire.failures import ServerError

_CACHED = {"cache_control": {"type": "ephemeral"}}


class CloudBackend(MessagesBackend):
    """The options `region` and `project` are the cloud's, and are not sent in the request."""

    pasted = ""
    region_variables: tuple[str, ...]
    sign_in: str  # What to do when the cloud finds no credentials.

    def __init__(self, model: Model) -> None:
        self.region = setting(model, "region", self.region_variables)
        super().__init__(model)
        for name in ("region", "project"):
            self.options.pop(name, None)

    async def check_settings(self) -> None:
        if not self.region:
            fix = f'Set {self.region_variables[0]}, or Model(options={{"region": ...}}).'
            raise ModelError(f"{self.name}: there is no region. {fix}")

    async def look_up_window(self) -> int | None:
        return await HttpBackend.look_up_window(self)  # A cloud has no /v1/models.

    def cached(self, messages: list[dict[str, Any]]) -> dict[str, Any]:
        """The mark goes on the last block, which is the form that every cloud has always taken."""
        *blocks, last = messages[-1]["content"]
        return {"messages": [*messages[:-1], messages[-1] | {"content": [*blocks, last | _CACHED]}]}

    @asynccontextmanager
    async def post(self, body: dict[str, Any]) -> AsyncIterator[httpx2.Response]:
        was_sent = False
        try:
            async with super().post(body) as response:
                was_sent = True
                yield response
        except (httpx2.HTTPError, OSError, ServerError):
            raise
        except Exception as error:  # Each source of credentials has exceptions of its own.
            if was_sent:
                raise
            raise self.not_signed_in(error) from None

    def not_signed_in(self, error: Exception) -> ModelError:
        return ModelError(f"{self.name}: cannot sign in ({self.explain.quote(str(error))}). {self.sign_in}")


def setting(model: Model, option: str, variables: tuple[str, ...]) -> str:
    """It becomes part of an address."""
    value = (model.options or {}).get(option) or next(filter(None, map(os.environ.get, variables)), "")
    if not (isinstance(value, str) and all(c.isascii() and (c.isalnum() or c in "-_.:") for c in value)):
        raise InputError(f"{value!r:.80} cannot be the {option} of {model.name}. Give its id.")
    return value
