"""Requests from any thread, through a cache on disk. A token stays with the server that it is for."""

import functools
import json
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from surefoot.apps.vet import limits
from surefoot.apps.vet.cache import Cache
from surefoot.apps.vet.facts import Unavailable
from surefoot.apps.vet.limits import RateLimited, Service
from surefoot.apps.vet.parallel import Locks

if TYPE_CHECKING:
    import ssl

    import httpx2

_TIMEOUT_SECONDS = 20
_MAX_TIMEOUTS = 5
_MAX_BYTES = 30_000_000
_MAX_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_CACHED = (200, 404, 409, 410, 451, *_REDIRECTS)
_PASSING_FAULTS = (502, 503, 504)
_KEPT_HEADERS = ("etag", "link", "location", "x-total", "x-next-page", *limits.HEADERS)


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: dict[str, str]
    text: str

    def json(self) -> Any:
        return json.loads(self.text)


Digest = Callable[[Reply], Any]
"""Takes what is needed from a good reply, as JSON values. Only that is kept, since a reply can be huge."""


def host_of(url: str) -> str:
    """The host and port, without any password."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


class Web:
    """The servers, as the threads of one command share them.

    Attributes:
        patience: The longest pause, in seconds, that a server may ask for and be waited out.
        abandoned: Once it is set, the threads that are still asking give up.
    """

    def __init__(self, cache: Cache) -> None:
        self.patience = 5
        self._cache = cache
        self._clients: dict[str, httpx2.Client] = {}
        self._services: dict[tuple[str, str], Service] = {}
        self._locks = Locks()
        self.abandoned = threading.Event()

    def get(
        self,
        url: str,
        headers: Mapping[str, str] | None = None,
        authorization: str = "",
        quota: str = "",
        digest: Digest | None = None,
    ) -> Reply:
        """Follow redirects. `quota` names a rate limit that the server counts apart from its main one."""
        home = urlsplit(url)[:2]
        for _ in range(_MAX_REDIRECTS + 1):
            secret = {"Authorization": authorization} if authorization and urlsplit(url)[:2] == home else {}
            reply = self._cached(url, {**(headers or {}), **secret}, quota, digest, None)
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                return reply
            url = urljoin(url, reply.headers["location"])
        raise Unavailable(f"{host_of(url)} redirects in circles.")

    def query(self, url: str, body: Any, quota: str) -> Reply:
        """A POST that only asks, and so is cached."""
        return self._cached(url, {}, quota, None, json.dumps(body))

    def graphql(self, url: str, query: str, authorization: str) -> Reply:
        """Never cached, since its errors come with status 200. A server that refuses is not asked again."""
        reply = self._ask(url, {"Authorization": authorization}, "graphql", json.dumps({"query": query}))
        if reply.status not in (200, *_PASSING_FAULTS) or reply.headers.get("x-ratelimit-remaining") == "0":
            refusal = Unavailable(f"{host_of(url)} takes no more GraphQL queries.")
            self._services[host_of(url), "graphql"].stop(refusal)
        return reply

    def close(self) -> None:
        clients, self._clients = self._clients, {}
        for client in clients.values():
            client.close()
        if clients:
            with suppress(OSError):
                for path in self._cache.expired("replies"):
                    path.unlink()

    def _cached(
        self, url: str, headers: dict[str, str], quota: str, digest: Digest | None, body: str | None
    ) -> Reply:
        key = (url, headers.get("Authorization", ""), digest.__name__ if digest else "", body or "")
        with self._locks[key]:
            stored, fresh = self._cache.load(*key)
            old = None
            with suppress(ValueError, TypeError):  # A damaged entry only costs a request.
                old = Reply(**json.loads(stored))
            if old and fresh:
                return old
            if old and "etag" in old.headers and body is None:
                headers = {**headers, "If-None-Match": old.headers["etag"]}
            try:
                reply = self._ask(url, headers, quota, body)
            except Unavailable:
                self._cache.spoil()
                raise
            if reply.status == 304 and old:
                reply = old
            elif reply.status == 200 and digest:
                reply = replace(reply, text=json.dumps(digest(reply)))
            if reply.status in _CACHED:
                fields = {"status": reply.status, "headers": reply.headers, "text": reply.text}
                self._cache.store(json.dumps(fields).encode(), *key)
            else:
                self._cache.spoil()
            return reply

    def _ask(self, url: str, headers: dict[str, str], quota: str, body: str | None) -> Reply:
        """Twice if need be: among thousands of requests, one is apt to fail by chance."""
        import httpx2

        host = host_of(url)
        service = self._services.setdefault((host, quota), Service(host, quota, self.abandoned))
        for last in (False, True):
            try:
                with service.turn():
                    reply = self._send(url, headers, body)
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                if last or isinstance(error, httpx2.ConnectTimeout):
                    raise service.stop(Unavailable(f"{host} could not be reached ({error}).")) from error
                continue
            except httpx2.TimeoutException as error:
                service.timeouts += 1
                silence = Unavailable(f"{host} did not answer within {_TIMEOUT_SECONDS} seconds.")
                raise (service.stop(silence) if service.timeouts >= _MAX_TIMEOUTS else silence) from error
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                if last:
                    raise Unavailable(f"The request to {host} failed ({type(error).__name__}).") from error
                continue
            service.timeouts = 0
            if limits.is_limited(reply.status, reply.headers, reply.text):
                pause = limits.pause_of(reply.headers)
                if last or pause is None or pause > self.patience:
                    raise service.stop(RateLimited(limits.limit_message(host, reply.headers)))
                service.pause(pause)
            elif reply.status not in _PASSING_FAULTS or quota == "graphql":  # There, 502 means "too much".
                break
        return reply

    def _send(self, url: str, headers: dict[str, str], body: str | None) -> Reply:
        host = host_of(url)
        if body is not None:
            headers = {**headers, "Content-Type": "application/json"}
        method = "GET" if body is None else "POST"
        with self._client(host).stream(method, url, headers=headers, content=body) as response:
            data = bytearray()
            for chunk in response.iter_bytes():
                data += chunk
                if len(data) > _MAX_BYTES:
                    raise Unavailable(f"{host} sent a reply of over {_MAX_BYTES // 10**6} MB.")
        kept = {name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers}
        return Reply(response.status_code, kept, data.decode(errors="replace"))

    def _client(self, host: str) -> "httpx2.Client":
        """One for each host, so that no host's connections push out another's."""
        import httpx2

        with self._locks["clients"]:
            if host not in self._clients:
                self._clients[host] = httpx2.Client(
                    timeout=_TIMEOUT_SECONDS, headers={"User-Agent": "surefoot-vet"}, verify=_trust()
                )
            return self._clients[host]


@functools.cache
def _trust() -> "ssl.SSLContext":
    """Loading the certificates takes longer than most requests."""
    import httpx2

    return httpx2.create_ssl_context()
