"""Doing many things at once, and each of them only once."""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, int, int], None]
"""Is told what is being read, how many are done, and how many there are."""

FEW = 7
"""Up to this many are read in turn, as the forges prefer. They fit in GitHub's quota without a token."""

_THREADS = 32


def silent(step: str, done: int, total: int) -> None:
    """The `Progress` that shows nothing."""


def each(work: Callable[[T], R], items: Sequence[T], step: str, progress: Progress) -> list[R]:
    """The results, in the order of `items`."""
    if len(items) <= FEW:
        results = []
        for done, item in enumerate(items):
            progress(step, done, len(items))
            results.append(work(item))
        return results
    pool = ThreadPoolExecutor(_THREADS)
    try:
        progress(step, 0, len(items))
        futures = [pool.submit(work, item) for item in items]
        for done, _ in enumerate(as_completed(futures), 1):
            progress(step, done, len(items))
        return [future.result() for future in futures]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class cached(Generic[R]):
    """Like `functools.cached_property`, which in Python 3.11 has every instance wait on one lock."""

    def __init__(self, function: Callable[[Any], R]) -> None:
        self._function = function

    def __get__(self, instance: object, owner: type) -> R:
        value = vars(instance)[self._function.__name__] = self._function(instance)
        return value


class Locks:
    """A lock for each key."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}

    def __getitem__(self, key: Hashable) -> threading.Lock:
        return self._locks.setdefault(key, threading.Lock())


class Once(Generic[T, R]):
    """A function that runs once for each argument, however many threads call it."""

    def __init__(self, function: Callable[[T], R]) -> None:
        self._function = function
        self._locks = Locks()
        self._results: dict[T, R] = {}

    def __call__(self, argument: T) -> R:
        with self._locks[argument]:
            if argument not in self._results:
                self._results[argument] = self._function(argument)
            return self._results[argument]
