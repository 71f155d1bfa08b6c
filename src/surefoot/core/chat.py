"""A conversation as Chat Completions dicts."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from surefoot.core.files import PDF, File, data_url
from surefoot.core.history import RESULT_LIMIT, cut
from surefoot.core.messages import Assistant, Message, Result, User

if TYPE_CHECKING:
    from surefoot.core.run import Call

NOT_RUN = "[Not run] "  # Such a result quotes the model, so it must not come back as evidence.
RETURNED = "These files came with the result of "
_OPEN = "This call has no result yet. It may have happened or may still happen, so do not repeat it."


class Said(list[str]):
    """The person's messages. It also holds the conversation around them, so it can be given as `history`."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        super().__init__(texts)
        self.system: list[str] = []
        self.turns: list[Message] = []  # Never trimmed.
        self.calls: Sequence[Call] = ()
        self.shown: Mapping[str, int] = {}

    def to_chat(self) -> list[dict[str, Any]]:
        turns = list(_without_corrections(self.turns))
        if turns and isinstance(last := turns[-1], Assistant):
            made = {call.id: call for call in self.calls}
            for request in last.calls:
                call = made[request.id]
                text = cut(call.result or _OPEN, self.shown.get(call.id, RESULT_LIMIT))
                turns.append(Result(request, text, call.outcome, call.files))
        return [*({"role": "system", "content": text} for text in self.system), *to_chat(turns)]


def _without_corrections(turns: list[Message]) -> Iterator[Message]:
    """What the loop told the model is not the person's word, and the answer that it refused was not given."""
    for turn, following in zip(turns, [*turns[1:], None], strict=False):
        is_refused = isinstance(turn, Assistant) and isinstance(following, User) and following.nudge
        if not (is_refused or (isinstance(turn, User) and turn.nudge)):
            yield turn


def to_chat(messages: Iterable[Message]) -> list[dict[str, Any]]:
    return with_returned_files((_message(message), message) for message in messages)


def with_returned_files(converted: Iterable[tuple[dict[str, Any], Message]]) -> list[dict[str, Any]]:
    """A tool's message holds only text, so its files follow the step's results, in a user's message."""
    chat: list[dict[str, Any]] = []
    waiting: list[dict[str, Any]] = []
    for item, message in converted:
        if waiting and not isinstance(message, Result):
            chat.append({"role": "user", "content": waiting})
            waiting = []
        chat.append(item)
        if isinstance(message, Result) and message.files:
            waiting += content_of(f"{RETURNED}{item['tool_call_id']}:", message.files)
    return [*chat, {"role": "user", "content": waiting}] if waiting else chat


def content_of(text: str, files: Sequence[File]) -> Any:
    return [{"type": "text", "text": text}, *map(_part, files)] if files else text


def _part(file: File) -> dict[str, Any]:
    if file.media_type == PDF:
        return {"type": "file", "file": {"filename": file.name or "file.pdf", "file_data": data_url(file)}}
    return {"type": "image_url", "image_url": {"url": data_url(file)}}


def _message(message: Message) -> dict[str, Any]:
    if isinstance(message, User):
        return {"role": "user", "content": content_of(message.text, message.files)}
    if isinstance(message, Result):
        mark = NOT_RUN if message.outcome in ("invalid", "skipped") else ""
        return {"role": "tool", "tool_call_id": message.call.id, "content": mark + message.text}
    calls = [
        {
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.object, ensure_ascii=False)},
        }
        for call in message.calls
    ]
    return {"role": "assistant", "content": message.text or None} | ({"tool_calls": calls} if calls else {})
