"""How fast each service may be asked, and what it means when one says "no more"."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime

from surefoot.apps.vet.facts import Unavailable

HEADERS = ("retry-after", "x-ratelimit-remaining", "x-ratelimit-reset", "ratelimit-remaining")

_AT_ONCE = 16
_GRAPHQL_AT_ONCE = 4  # GitHub also limits the server time that queries take.
# Under the published limits of 900 and 500. A server of one's own has none unless it says so.
_PER_MINUTE = {"api.github.com": 850, "gitlab.com": 450}


class RateLimited(Unavailable):
    """The server will take no more requests for now."""


class Service:
    """The turns of the threads that ask one host, under one of its quotas."""

    def __init__(self, host: str, quota: str, abandoned: threading.Event) -> None:
        self.timeouts = 0
        self._abandoned = abandoned
        self._places = threading.Semaphore(_GRAPHQL_AT_ONCE if quota == "graphql" else _AT_ONCE)
        self._starts: deque[float] = deque(maxlen=_PER_MINUTE.get(host, 0))
        self._lock = threading.Lock()
        self._not_before = 0.0
        self._stopped: Unavailable | None = None

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._places:
            with self._lock:
                start = max(time.monotonic(), self._not_before)
                if self._starts and len(self._starts) == self._starts.maxlen:
                    start = max(start, self._starts[0] + 60)
                if not self._stopped:
                    self._starts.append(start)
            if not self._stopped and self._abandoned.wait(max(start - time.monotonic(), 0)):
                raise Unavailable("The command was interrupted.")
            if self._stopped:
                raise type(self._stopped)(str(self._stopped))
            yield

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._not_before = max(self._not_before, time.monotonic() + seconds)

    def stop(self, error: Unavailable) -> Unavailable:
        """Remembered, so that a long list of dependencies does not wait for each in turn."""
        self._stopped = error
        return error


def is_limited(status: int, headers: Mapping[str, str], text: str) -> bool:
    signs = headers.get("x-ratelimit-remaining") == "0" or "retry-after" in headers
    return status == 429 or (status == 403 and (signs or "rate limit" in text.lower()))


def pause_of(headers: Mapping[str, str]) -> int | None:
    """The seconds that a limited reply asks for, or None if the hour's quota is spent."""
    pause = headers.get("retry-after", "")
    if pause.isdecimal() and len(pause) < 10:
        return int(pause)
    return None if headers.get("x-ratelimit-remaining") == "0" else 60


def limit_message(host: str, headers: Mapping[str, str]) -> str:
    if headers.get("x-ratelimit-remaining") != "0":
        kind = "" if "ratelimit-remaining" in headers else " (a secondary rate limit)"
        return f"{host} asks for a pause{kind}. Try again in {pause_of(headers)} seconds."
    reset = headers.get("x-ratelimit-reset", "")
    if not reset.isdecimal() or len(reset) > 10:
        return f"The rate limit of {host} is spent. It resets within an hour."
    moment = datetime.fromtimestamp(int(reset), UTC)
    return f"The rate limit of {host} is spent. It resets at {moment:%H:%M} UTC on {moment:%Y-%m-%d}."
