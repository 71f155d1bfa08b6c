"""A GGUF file's special tokens. The `gguf` package takes seconds to open a file, so this reads the header."""

import mmap
import struct
from pathlib import Path
from typing import Any

from surefoot.models.control_tokens import ControlTokens, special_among
from surefoot.models.embedded.cache import recall_tokens, remember_tokens

_TOKENS, _TYPES = "tokenizer.ggml.tokens", "tokenizer.ggml.token_type"
_STRING, _ARRAY = 8, 9
_FORMATS = dict(zip((0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12), "BbHhIif?Qqd", strict=True))
_COUNT_OF_FIELDS = 16  # Its offset, after the magic number, the version and the count of tensors.


def control_tokens(file: Path) -> ControlTokens:
    """A file that does not say which tokens are special gets the usual ones."""
    try:
        facts = file.stat()
        name = f"{file.name} {facts.st_size} {facts.st_mtime_ns}"
        if not (special := recall_tokens(name)):
            with file.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
                special = special_among(zip(*_Header(data).fields(_TOKENS, _TYPES), strict=True))
            remember_tokens(name, special)
        return ControlTokens(special)
    except (OSError, ValueError, TypeError, KeyError, struct.error):
        return ControlTokens(guess=True)


class _Header:
    def __init__(self, data: mmap.mmap) -> None:
        self._data, self._at = data, _COUNT_OF_FIELDS

    def fields(self, *names: str) -> list[Any]:
        found: dict[str, Any] = {}
        for _ in range(self._numbers("Q")[0]):
            name = self._strings(1)[0]
            found[name] = self._values(self._numbers("I")[0], 1)[0]
            if found.keys() >= set(names):
                break
        return [found[name] for name in names]

    def _values(self, kind: int, count: int) -> Any:
        if kind == _ARRAY:
            return [self._values(*self._numbers("IQ")) for _ in range(count)]
        return self._strings(count) if kind == _STRING else self._numbers(f"{count}{_FORMATS[kind]}")

    def _numbers(self, layout: str) -> tuple[Any, ...]:
        numbers = struct.unpack_from(f"<{layout}", self._data, self._at)
        self._at += struct.calcsize(f"<{layout}")
        return numbers

    def _strings(self, count: int) -> list[str]:
        data, at, length_at, strings = self._data, self._at, struct.Struct("<Q").unpack_from, []
        for _ in range(count):
            start = at + 8
            at = start + length_at(data, at)[0]
            strings.append(data[start:at].decode("utf-8", "replace"))
        self._at = at
        return strings
