"""The conversation as a model sees it, which can be shorter than the journal's."""

from dataclasses import replace

from surefoot.core.events import Trimmed
from surefoot.core.messages import Assistant, Message, Result, User

RESULT_LIMIT = 20_000
_LEFT_OUT = "\n\n[Some earlier steps are left out, to fit the context window. Do not repeat their actions.]"
_FILE = 5_000  # An image is about 1,600 tokens. A long PDF is more, which the server's count then shows.
_OVERHEAD = 40  # Roles, ids and brackets.


def cut(text: str, keep: int) -> str:
    """Shorten a result, with a note that says so."""
    if len(text) <= keep:
        return text
    return f"{text[:keep]}\n[Result cut to its first {keep:,} characters. Ask for less to see the rest.]"


def size_of(message: Message) -> int:
    """Roughly the bytes that a message takes in a request."""
    if isinstance(message, Assistant):
        rest = sum(_OVERHEAD + len(call.name) + len(str(call.arguments)) for call in message.calls)
    else:
        rest = _FILE * len(message.files)
    return _OVERHEAD + len(message.text.encode()) + rest


class History:
    """The messages, and their size in bytes."""

    def __init__(self) -> None:
        self.messages: list[Message] = []
        self.size = 0

    def add(self, message: Message) -> None:
        self.messages.append(message)
        self.size += size_of(message)

    def trim(self, trimmed: Trimmed) -> None:
        dropped = set(trimmed.dropped)
        kept = [message for index, message in enumerate(self.messages) if index not in dropped]
        at, task = next((at, message) for at, message in enumerate(kept) if isinstance(message, User))
        if dropped and not task.text.endswith(_LEFT_OUT):
            kept[at] = replace(task, text=task.text + _LEFT_OUT)
        self.messages, self.size = [], 0
        for message in kept:
            if isinstance(message, Result) and message.call.id in trimmed.shortened:
                message = replace(message, text=cut(message.text, trimmed.shortened[message.call.id]))
            self.add(message)
        self.drop_thinking()

    def drop_thinking(self) -> None:
        """Signed thinking is bound to everything before it, so any change there voids it."""
        self.messages = [
            replace(message, opaque=None) if isinstance(message, Assistant) else message
            for message in self.messages
        ]
