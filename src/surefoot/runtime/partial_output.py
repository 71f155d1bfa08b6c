"""Reading an answer's JSON while it is being written."""

import re

from pydantic_core import from_json

from surefoot.core.events import PartialOutput

_START = re.compile(r"\s*(?:```(?:json)?\s*)?(?=[\[{])")
_GROWTH = 1.02  # Each reading takes the whole text, so a long one is read again only once it has grown.


class PartialReader:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._size = self._read_at = 0
        self._value: object = None

    def add(self, piece: str) -> PartialOutput | None:
        self._pieces.append(piece)
        self._size += len(piece)
        return self.read() if self._size >= self._read_at * _GROWTH else None

    def read(self) -> PartialOutput | None:
        """The value so far, if it has changed."""
        self._pieces, self._read_at = [text := "".join(self._pieces)], self._size
        if not (start := _START.match(text)):
            return None
        try:
            # The 12 at the end may be the start of 1250.
            settled = text[start.end() :].rstrip("0123456789.")
            value = from_json(settled, allow_partial="trailing-strings", allow_inf_nan=False)
        except (ValueError, TypeError):
            return None
        changed, self._value = value != self._value, value
        return PartialOutput(value=value) if changed else None
