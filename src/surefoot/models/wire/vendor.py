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
from surefoot.models.wire.backend import HttpBackend, Sending
from surefoot.models.wire.endpoint import Endpoint, parse_address


class VendorBackend(HttpBackend):
    """The provider's name is also that of its SDK, its price list and its environment variables."""

    default_url: str
    pasted: str
    sdk: Any
    _module: ModuleType

    def __init__(self, model: Model) -> None:
        url_variable, key_variable = (f"{model.provider.upper()}_{end}" for end in ("BASE_URL", "API_KEY"))
        endpoint = Endpoint(
            parse_address(model.base_url or os.environ.get(url_variable) or self.default_url),
            model.api_key or os.environ.get(key_variable),
            url_setting="the model's base_url" if model.base_url else url_variable,
            key_setting="the model's api_key" if model.api_key else key_variable,
            pasted=self.pasted,
        )
        super().__init__(model, endpoint, model.provider, Listing(model.id, model.provider))

    @abstractmethod
    def make_sdk(self, module: ModuleType, **settings: Any) -> Any:
        """Make the SDK's asynchronous client."""

    @abstractmethod
    def create(self, body: dict[str, Any]) -> AbstractAsyncContextManager[Any]:
        """Make the SDK's streaming call."""

    async def open(self) -> None:
        if not self.endpoint.key:
            raise ModelError(f"{self.name}: there is no API key. Set {self.endpoint.key_setting}.")
        await super().open()
        # The import takes a second or two, in which other runs should not stand still.
        self._module = await asyncio.to_thread(importlib.import_module, self.model.provider)
        self.sdk = self.make_sdk(
            self._module,
            api_key=self.endpoint.key,
            base_url=self.endpoint.at("/").copy_with(query=None),
            default_query=dict(self.endpoint.url.params),
            default_headers=self.extra_headers,
            timeout=self.timeout,
            max_retries=0,
            http_client=self.client,
        )

    def post(self, body: dict[str, Any]) -> Sending:
        return self.raw(self.create(body))

    @asynccontextmanager
    async def raw(self, call: AbstractAsyncContextManager[Any]) -> AsyncIterator[httpx2.Response]:
        """The HTTP response of an SDK call, and the failure that the SDK wrapped."""
        try:
            async with call as response:
                yield response.http_response
        except self._module.APIConnectionError as error:
            failure = error.__cause__ or httpx2.TransportError(str(error))
        else:
            return
        raise failure  # Raised in the handler, it and its wrapper would each be the other's cause.
