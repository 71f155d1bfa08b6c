"""Patterns that cost nothing until they are used. Compiling them all would add a twentieth to each start."""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        vars(self)[name] = value = getattr(re.compile(self._source, self._flags), name)
        return value


def lazy(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`, for a pattern that is used through its own methods alone."""
    return cast(re.Pattern[str], _Lazy(source, flags))
