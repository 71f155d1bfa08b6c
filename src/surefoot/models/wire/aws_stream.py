"""Bedrock's binary frames, each of which holds one event of the Messages API."""

import base64
from collections.abc import Iterator
from typing import Any

from surefoot.models.wire import stream
from surefoot.models.wire.failures import ServerError

# An error inside a stream has a name in place of the status that it would have had outside.
_STATUSES = {"validationException": 400, "throttlingException": 429}


class EventStreamDecoder(stream.Decoder):
    def __init__(self) -> None:
        from botocore.eventstream import EventStreamBuffer

        super().__init__()
        self._frames = EventStreamBuffer()
        self._is_binary: bool | None = None
        self._unread = 0

    def feed(self, chunk: bytes) -> Iterator[dict[str, Any]]:
        """A frame starts with its length, whose first byte is 0. A gateway may send text instead."""
        if self._is_binary is None and chunk:
            self._is_binary = chunk[0] == 0
        return self._unframe(chunk) if self._is_binary else super().feed(chunk)

    def finish(self) -> Iterator[dict[str, Any]]:
        return iter(()) if self._is_binary else super().finish()

    def _unframe(self, chunk: bytes) -> Iterator[dict[str, Any]]:
        from botocore.eventstream import ParserError

        self._unread += len(chunk)
        if self._unread > stream.MAX_EVENT_BYTES:
            raise stream.endless()
        self._frames.add_data(chunk)
        try:
            for frame in self._frames:
                self._unread, headers, payload = 0, frame.headers, stream.parse_json(frame.payload)
                if kind := headers.get(":exception-type") or headers.get(":error-code"):
                    said = headers.get(":error-message") or payload.get("message")
                    raise ServerError({"type": kind, "message": said, "code": _STATUSES.get(kind)})
                yield from super().feed(b"data: %b\n\n" % base64.b64decode(payload.get("bytes", "")))
        except ParserError:
            raise stream.garbage("a damaged frame") from None
