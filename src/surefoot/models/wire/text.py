"""A reply's text as it arrives: shown at once, but without the thinking that some models write inline."""

import re

from surefoot.core.events import TextDelta
from surefoot.models.base import Emit
from surefoot.models.wire.stream import endless

MAX_CHARACTERS = 2_000_000

_THINKING = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "[THINK]": "[/THINK]",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis<|message|>": "<|end|>",
    "<|start|>assistant<|channel|>final": "<|message|>",
    "<|channel|>final": "<|message|>",
}
# Where the chat template opened the thinking, only its end is in the reply.
_BARE_END = re.compile(r"^</think>|</think>(?=\r?\n|\Z)", re.MULTILINE)


def whole_characters(text: str) -> str:
    """Join the halves of a character that JSON escapes split, and replace a half that is alone."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class ReplyText:
    """Thinking counts as such only at the start of a reply: further on, the tags are being talked about."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._parts: list[str] = []
        self._held = ""  # What may yet turn out to be a tag.
        self._closer: str | None = None
        self.size = 0

    def add(self, piece: str) -> None:
        self.size += len(piece)
        if self.size > MAX_CHARACTERS:
            raise endless()
        if not self._parts:
            piece = self._past_thinking(self._held + piece)
        if piece:
            self._show(piece)

    def finish(self) -> str:
        if not self._parts and self._held and not self._closer:
            self._show(self._held)
        text = whole_characters("".join(self._parts))
        if (end := _BARE_END.search(text)) and "<think>" not in text[: end.start()]:
            text = text[end.end() :]
        return text.strip()

    def _show(self, piece: str) -> None:
        self._emit(TextDelta(text=whole_characters(piece)))
        self._parts.append(piece)

    def _past_thinking(self, text: str) -> str:
        while True:
            if self._closer:
                _, closed, rest = text.partition(self._closer)
                if not closed:
                    self._held = text[-len(self._closer) :]
                    return ""
                text, self._closer = rest, None
            text = text.lstrip()
            opener = next((tag for tag in _THINKING if text.startswith(tag)), None)
            if opener is None:
                self._held = text
                return "" if any(tag.startswith(text) for tag in _THINKING) else text
            text, self._closer = text[len(opener) :], _THINKING[opener]
