"""GET requests, one at a time, through a cache on disk. A token stays with the server that it is for."""

import functools
import hashlib
import json
import os
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit

from surefoot.apps.vet.facts import Unavailable

if TYPE_CHECKING:
    import ssl

    import httpx2

FRESH_SECONDS = 3600
_KEEP_SECONDS = 7 * 86400
_TIMEOUT_SECONDS = 20
_MAX_BYTES = 30_000_000
_MAX_REDIRECTS = 5
_MAX_PAUSE_SECONDS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_CACHED = (200, 404, 409, 410, 451, *_REDIRECTS)
_KEPT_HEADERS = ("etag", "link", "location", "retry-after", "x-ratelimit-remaining", "x-ratelimit-reset")


class RateLimited(Unavailable):
    """The server will take no more requests for now."""


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: dict[str, str]
    text: str

    def json(self) -> Any:
        return json.loads(self.text)


def host_of(url: str) -> str:
    """The host and port, without any password."""
    return urlsplit(url).netloc.rpartition("@")[2].lower()


class Cache:
    """Where replies and clones are kept, and what counts as fresh. With `refresh`, nothing earlier does."""

    def __init__(self, folder: Path, refresh: bool = False) -> None:
        self._folder = folder
        self._not_before = time.time() if refresh else 0.0

    def path(self, kind: str, *key: str) -> Path:
        # Replies about private repositories land here too.
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self._folder / kind).mkdir(exist_ok=True)
        return self._folder / kind / hashlib.sha256("\n".join(key).encode()).hexdigest()[:32]

    def is_fresh(self, path: Path) -> bool:
        return path.exists() and path.stat().st_mtime > max(time.time() - FRESH_SECONDS, self._not_before)

    def expired(self, kind: str) -> list[Path]:
        oldest = time.time() - _KEEP_SECONDS
        return [path for path in (self._folder / kind).glob("*") if path.stat().st_mtime < oldest]


class Web:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._client: httpx2.Client | None = None
        self._stopped: dict[tuple[str, str], Unavailable] = {}

    def get(
        self, url: str, headers: Mapping[str, str] | None = None, authorization: str = "", quota: str = ""
    ) -> Reply:
        """Follow redirects. `quota` names a rate limit that the server counts apart from its main one."""
        home = urlsplit(url)[:2]
        for _ in range(_MAX_REDIRECTS + 1):
            secret = {"Authorization": authorization} if authorization and urlsplit(url)[:2] == home else {}
            reply = self._cached(url, {**(headers or {}), **secret}, quota)
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                return reply
            url = urljoin(url, reply.headers["location"])
        raise Unavailable(f"{host_of(url)} redirects in circles.")

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
            self._client = None
            with suppress(OSError):
                for path in self._cache.expired("replies"):
                    path.unlink()

    def _cached(self, url: str, headers: dict[str, str], quota: str) -> Reply:
        key = (url, headers.get("Authorization", ""))
        old = None
        # A cache that is damaged or cannot be written only costs requests.
        with suppress(OSError, ValueError, TypeError):
            path = self._cache.path("replies", *key)
            old = Reply(**json.loads(path.read_bytes()))
            if self._cache.is_fresh(path):
                return old
        if old and "etag" in old.headers:
            headers = {**headers, "If-None-Match": old.headers["etag"]}
        reply = self._within_limits(url, headers, quota)
        if reply.status == 304 and old:
            reply = old
        if reply.status in _CACHED:
            with suppress(OSError):
                _store(self._cache.path("replies", *key), reply)
        return reply

    def _within_limits(self, url: str, headers: dict[str, str], quota: str) -> Reply:
        host = host_of(url)
        if (host, quota) in self._stopped:
            raise self._stopped[host, quota]
        reply = self._send(url, headers, quota)
        pause = reply.headers.get("retry-after", "")
        if _is_limited(reply) and pause.isdecimal() and int(pause) <= _MAX_PAUSE_SECONDS:
            time.sleep(int(pause))
            reply = self._send(url, headers, quota)
        if _is_limited(reply):
            self._stopped[host, quota] = RateLimited(_limit_message(host, reply))
            raise self._stopped[host, quota]
        return reply

    def _send(self, url: str, headers: dict[str, str], quota: str) -> Reply:
        import httpx2

        host = host_of(url)
        if self._client is None:
            self._client = httpx2.Client(
                timeout=_TIMEOUT_SECONDS, headers={"User-Agent": "surefoot-vet"}, verify=_trust()
            )
        try:
            with self._client.stream("GET", url, headers=headers) as response:
                body = bytearray()
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _MAX_BYTES:
                        raise Unavailable(f"{host} sent a reply of over {_MAX_BYTES // 10**6} MB.")
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            # Remembered, so that a long list of dependencies does not wait for each in turn.
            self._stopped[host, quota] = Unavailable(f"{host} could not be reached ({error}).")
            raise self._stopped[host, quota] from error
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise Unavailable(f"The request to {host} failed ({type(error).__name__}).") from error
        kept = {name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers}
        return Reply(response.status_code, kept, body.decode(errors="replace"))


@functools.cache
def _trust() -> "ssl.SSLContext":
    """Loading the certificates takes longer than most requests."""
    import httpx2

    return httpx2.create_ssl_context()


def _store(path: Path, reply: Reply) -> None:
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        json.dump(asdict(reply), file)
    now = time.time()  # The file system's own clock can lag behind the one that `refresh` reads.
    os.utime(file.name, (now, now))
    os.replace(file.name, path)


def _is_limited(reply: Reply) -> bool:
    signs = reply.headers.get("x-ratelimit-remaining") == "0" or "retry-after" in reply.headers
    return reply.status == 429 or (reply.status == 403 and (signs or "rate limit" in reply.text.lower()))


def _limit_message(host: str, reply: Reply) -> str:
    if reply.headers.get("x-ratelimit-remaining") != "0":
        pause = reply.headers.get("retry-after", "")
        wait = f"{pause} seconds" if pause.isdecimal() else "a minute"
        return f"{host} asks for a pause (a secondary rate limit). Try again in {wait}."
    reset = reply.headers.get("x-ratelimit-reset", "")
    if not reset.isdecimal() or len(reset) > 10:
        return f"The rate limit of {host} is spent. It resets within an hour."
    moment = datetime.fromtimestamp(int(reset), UTC)
    return f"The rate limit of {host} is spent. It resets at {moment:%H:%M} UTC on {moment:%Y-%m-%d}."
