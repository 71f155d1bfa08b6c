"""Backends that send through a vendor's SDK, which knows the API's current version and headers.

The reply is read raw. An SDK's own reading has no size limit, and repairs a cut-off call into a whole one.
"""

import asyncio
import importlib
import os
from abc import abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from types import ModuleType
from typing import Any

import httpx2

from surefoot.core.errors import ModelError
from surefoot.models.model import Model
from surefoot.models.pricing import Listing
from surefoot.models.wire.backend import HttpBackend
from surefoot.models.wire.endpoint import Endpoint, parse_address


class VendorBackend(HttpBackend):
    """A provider names its SDK, its price list and its environment variables."""

    sdk_name: str
    price_list: str
    url_variable: str
    key_variables: tuple[str, ...]
    default_url: str
    pasted: str
    extra = needs = ""  # The extra that it takes, and a module which that installs.
    sdk: Any
    _module: ModuleType

    def __init__(self, model: Model) -> None:
        super().__init__(model, self.locate(model), model.provider, Listing(model.id, self.price_list))

    @abstractmethod
    def make_sdk(self, module: ModuleType, **settings: Any) -> Any:
        """Make the SDK's asynchronous client."""

    def usual_url(self) -> str:
        return self.default_url

    def locate(self, model: Model) -> Endpoint:
        address = model.base_url or os.environ.get(self.url_variable) or self.usual_url()
        return self.endpoint_at(parse_address(address), model)

    def endpoint_at(self, url: httpx2.URL, model: Model) -> Endpoint:
        named = [name for name in self.key_variables if os.environ.get(name)] or self.key_variables
        variable = named[0] if named and not model.api_key else None
        return Endpoint(
            url,
            os.environ.get(variable) if variable else model.api_key,
            url_setting="the model's base_url" if model.base_url else self.url_variable,
            key_setting=variable or "the model's api_key",
            pasted=self.pasted,
        )

    async def check_settings(self) -> None:
        """Raises `ModelError` for one that is missing."""
        if not self.endpoint.key:
            raise ModelError(f"{self.name}: there is no API key. Set {self.endpoint.key_setting}.")

    async def open(self) -> None:
        # An import takes a second or two, in which other runs should not stand still.
        try:
            if self.extra:
                await asyncio.to_thread(importlib.import_module, self.needs)
        except ImportError:
            raise ModelError(
                f"{self.name} needs the extra surefoot[{self.extra}]. In your clone of surefoot, run: "
                f'pip install ".[{self.extra}]"'
            ) from None
        await self.check_settings()
        await super().open()
        self._module = await asyncio.to_thread(importlib.import_module, self.sdk_name)
        self.sdk = self.make_sdk(
            self._module,
            api_key=self.endpoint.key or None,
            base_url=self.endpoint.at("/").copy_with(query=None),
            default_query=dict(self.endpoint.url.params),
            default_headers=self.extra_headers,
            timeout=self.timeout,
            max_retries=0,
            http_client=self.client,
        )

    @asynccontextmanager
    async def raw(self, call: AbstractAsyncContextManager[Any]) -> AsyncIterator[httpx2.Response]:
        """The HTTP response of a call of OpenAI's or Anthropic's SDK, and the failure that it wrapped."""
        try:
            async with call as response:
                yield response.http_response
        except self._module.APIConnectionError as error:
            failure = error.__cause__ or httpx2.TransportError(str(error))
        else:
            return
        raise failure  # Raised in the handler, it and its wrapper would each be the other's cause.
