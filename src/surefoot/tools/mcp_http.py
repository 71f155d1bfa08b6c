"""What became of an MCP request on HTTP. The library's errors do not say whether it was ever delivered."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import httpx2

_TIMEOUT = httpx2.Timeout(30, read=None)
_NO_CONNECTION = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)


@dataclass
class Delivery:
    """Over stdio it stays as it starts."""

    status: int = 0
    failure: str = ""
    unsent: bool = False

    @property
    def turned_away(self) -> bool:
        """The server or a gateway declined the request, and so did not act on it."""
        return 300 <= self.status < 500 and self.status not in (408, 499)


# The library sends each request in the context of the task that made it.
_current: ContextVar[Delivery | None] = ContextVar("delivery", default=None)


@contextmanager
def watching(delivery: Delivery) -> Iterator[None]:
    """Fill `delivery` in for the request that is made inside."""
    token = _current.set(delivery)
    try:
        yield
    finally:
        _current.reset(token)


class WatchedClient(httpx2.AsyncClient):
    """`on_failure` is called when a message cannot be sent, or gets an error status."""

    def __init__(self, headers: dict[str, str], on_failure: Callable[[], None] = lambda: None) -> None:
        super().__init__(headers=headers, timeout=_TIMEOUT)
        self._on_failure = on_failure
        self.refusal = ""  # The status of the last response, if it was an error.

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        delivery = _current.get()
        if delivery is None or delivery.failure or request.method != "POST":
            delivery = Delivery()
        try:
            response = await super().send(request, **options)
        except httpx2.RequestError as error:
            delivery.unsent = isinstance(error, _NO_CONNECTION) and not delivery.status
            # Not its message, which can quote a header.
            self._fail(request, delivery, f"the connection failed with {type(error).__name__}")
            raise
        delivery.status = response.status_code
        self.refusal = f"HTTP {response.status_code} {response.reason_phrase}" if response.is_error else ""
        if self.refusal:
            self._fail(request, delivery, self.refusal)
        return response

    def _fail(self, request: httpx2.Request, delivery: Delivery, failure: str) -> None:
        delivery.failure = failure
        if request.method == "POST":
            self._on_failure()
