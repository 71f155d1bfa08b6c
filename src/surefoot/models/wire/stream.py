"""From a response's bytes to JSON objects, within limits.

Servers label and frame their replies loosely, so the content type is ignored: server-sent events, JSON
lines and one plain JSON document are all read by the same rules.
"""

import json
from collections.abc import Iterator
from typing import Any

from surefoot.models.wire.failures import BadStream, ServerError

# Each is well above a reply of 128,000 tokens, streamed a token at a time.
MAX_BYTES = 64_000_000
MAX_LINES = 600_000
MAX_EVENT_BYTES = 8_000_000

DONE: dict[str, Any] = {"type": "[DONE]"}
"""Stands for the `data: [DONE]` that ends a Chat Completions stream."""

_FILLER = (b"", b"ping", b"keep-alive", b"keepalive", b"null")
_decode = json.JSONDecoder(strict=False).decode


def endless() -> BadStream:
    return BadStream("sent a reply with no end. Set max_output_tokens, or try another model.", "fatal")


def garbage(sample: str) -> BadStream:
    return BadStream(f"sent something that is not a model's reply ({sample[:80]}). Check the address.")


class Decoder:
    """Takes a body in chunks of any size."""

    def __init__(self) -> None:
        self._line = bytearray()  # The line that has not ended yet.
        self._event = bytearray()  # Lines that are not JSON alone, but may be so together.
        self._framed = False
        self._bytes = 0
        self._lines = 0

    def feed(self, chunk: bytes) -> Iterator[dict[str, Any]]:
        lines = chunk.splitlines(keepends=True)
        self._bytes += len(chunk)
        self._lines += len(lines)
        held = len(self._line) + len(self._event)
        if self._bytes > MAX_BYTES or self._lines > MAX_LINES or held > MAX_EVENT_BYTES:
            raise endless()
        for line in lines:
            if not line.endswith(b"\n"):
                self._line += line
                continue
            if self._line:
                line, self._line = bytes(self._line + line), bytearray()
            if (event := self._read(line)) is not None:
                yield event

    def finish(self) -> Iterator[dict[str, Any]]:
        """The last event often lacks its line ends."""
        yield from self.feed(b"\n\n")
        if self._event:
            yield self._flush()

    def _read(self, line: bytes) -> dict[str, Any] | None:
        line = line.removeprefix(b"\xef\xbb\xbf").strip()
        if line.startswith(b"data:"):
            self._framed = True
            line = line[5:].lstrip()
            if line == b"[DONE]":
                return self._flush() if self._event else DONE
            if line in _FILLER:
                return None
        elif not line:
            return self._flush() if self._framed and self._event else None
        elif line.startswith((b":", b"event:", b"id:", b"retry:")):
            return None
        elif line.startswith(b"error:"):  # Older llama.cpp.
            raise ServerError(parse_json(line[6:]))
        if not self._event and isinstance(event := parse_json(line), dict):
            return event
        self._event += line + b"\n"
        return None

    def _flush(self) -> dict[str, Any]:
        event, self._event = parse_json(bytes(self._event)), bytearray()
        if isinstance(event, dict):
            return event
        if str(event).startswith("{"):
            raise BadStream("sent a reply that broke off or was damaged. Try again, or see the server's log.")
        raise garbage(str(event))


def parse_json(data: bytes | str) -> Any:
    """The JSON value in `data`, or else its text."""
    text = data if isinstance(data, str) else data.decode(errors="replace")
    try:
        return _decode(text)
    except (ValueError, RecursionError):
        return text
