"""A request's body as JSON."""

from typing import Any

from pydantic_core import to_json


class BodyEncoder:
    """Most requests repeat the messages of the one before, so only the new ones are encoded."""

    def __init__(self) -> None:
        self._messages: list[Any] = []
        self._encoded: list[bytes] = []

    def encode(self, body: dict[str, Any]) -> bytes:
        if not isinstance(messages := body.get("messages"), list) or len(body) == 1:
            return to_json(body)
        if messages[: len(self._messages)] != self._messages:
            self._messages, self._encoded = [], []
        self._encoded += [to_json(message) for message in messages[len(self._encoded) :]]
        self._messages = list(messages)
        rest = to_json({key: value for key, value in body.items() if key != "messages"})
        return b'%b,"messages":[%b]}' % (rest[:-1], b",".join(self._encoded))
