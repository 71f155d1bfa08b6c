"""What some models demand of a Chat Completions request beyond the format, wherever they are served."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from surefoot.models.wire.failures import ServerError

Messages = list[dict[str, Any]]

_MISTRAL = r"(mis|mix|codes|devs|magis|minis|pix|vox)tral"
NO_SIGNATURE = "skip_thought_signature_validator"  # Google's own value.
_NO_SIGNATURE = {"google": {"thought_signature": NO_SIGNATURE}}


@dataclass(frozen=True)
class Quirk:
    """One demand.

    Args:
        complaint: A pattern for the error with which a server makes it.
        mend: Meets it. The messages are kept between requests, so it must not change them in place.
        known: A pattern for the hosts and model names that have it from the first request.
        adds: The field that `mend` adds, which another server of the same model may refuse.
    """

    complaint: str
    mend: Callable[[Messages], Messages] = list
    known: str = ""
    adds: str = ""


def _short_ids(messages: Messages) -> Messages:
    def short(call_id: str) -> str:
        fits = re.fullmatch(r"[a-zA-Z0-9]{9}", call_id)
        return call_id if fits else hashlib.sha256(call_id.encode(errors="replace")).hexdigest()[:9]

    def mended(message: dict[str, Any]) -> dict[str, Any]:
        if calls := message.get("tool_calls"):
            return message | {"tool_calls": [call | {"id": short(call["id"])} for call in calls]}
        is_result = message["role"] == "tool"
        return message | {"tool_call_id": short(message["tool_call_id"])} if is_result else message

    return list(map(mended, messages))


def _taking_turns(messages: Messages) -> Messages:
    """A user's message follows only the system's or the assistant's."""
    mended = messages[:1]
    for message in messages[1:]:
        roles = mended[-1]["role"], message["role"]
        if roles == ("tool", "user"):
            mended.append({"role": "assistant", "content": "I have read the results."})
        elif roles == ("user", "user"):
            message = message | {"content": _joined(mended.pop()["content"], message["content"])}
        mended.append(message)
    return mended


def _joined(*contents: Any) -> Any:
    if all(isinstance(content, str) for content in contents):
        return "\n\n".join(contents)
    parts = ([{"type": "text", "text": one}] if isinstance(one, str) else one for one in contents)
    return [part for some in parts for part in some]


def _calls_alone(messages: Messages) -> Messages:
    return [message | {"content": None} if "tool_calls" in message else message for message in messages]


def _signed(messages: Messages) -> Messages:
    """Gemini signs the first call of a step. Gateways carry the signature on the message."""

    def mended(message: dict[str, Any]) -> dict[str, Any]:
        calls = message.get("tool_calls")
        if not calls or message.keys() & {"reasoning_details", "extra_content", "thought_signature"}:
            return message
        return message | {"tool_calls": [{"extra_content": _NO_SIGNATURE} | calls[0], *calls[1:]]}

    return list(map(mended, messages))


def _with_reasoning(messages: Messages) -> Messages:
    """A space, since DeepSeek takes an empty text for none."""
    own = {"reasoning_content", "reasoning", "reasoning_details"}
    return [
        message | {"reasoning_content": " "}
        if message["role"] == "assistant" and not message.keys() & own
        else message
        for message in messages
    ]


FLAT_SCHEMAS = Quirk(r"(one|any|all)Of.{0,80}top.level", known=r"^api\.(openai|anthropic)\.com |claude")
_QUIRKS = (
    FLAT_SCHEMAS,
    Quirk(r"call.ids?\b.{0,200}(length (of )?9|9 (alphanumeric|char))", _short_ids, _MISTRAL),
    Quirk(
        r"role \W*user\W* after role \W*tool|roles must alternate|successive user", _taking_turns, _MISTRAL
    ),
    Quirk(r"either content or tool_calls, but not both", _calls_alone),
    Quirk(
        r"thought.?signature",
        _signed,
        r"gemini-([3-9]|\d\d\b|[a-z-]+-latest)",
        adds="extra_content",
    ),
    Quirk(
        r"reasoning.content.{0,60}(passed back|missing|is required)|missing \W*reasoning.content",
        _with_reasoning,
        r"deepseek",
        adds="reasoning_content",
    ),
)


class Quirks:
    """Those of one model on one server. Each is taken up once at most and dropped once, so learning ends."""

    def __init__(self, host: str, model: str) -> None:
        place = f"{host} {model}".lower()
        self._held = {quirk: True for quirk in _QUIRKS if quirk.known and re.search(quirk.known, place)}

    def __contains__(self, quirk: Quirk) -> bool:
        return self._held.get(quirk, False)

    def mend(self, messages: Messages) -> Messages:
        for quirk in _QUIRKS:
            if quirk in self:
                messages = quirk.mend(messages)
        return messages

    def learn(self, error: ServerError) -> bool:
        """True if it is worth asking again. The status is no guide: a template's complaint may be a 500."""
        before = dict(self._held)
        for quirk in _QUIRKS:
            if error.mentions(quirk.complaint):
                self._held.setdefault(quirk, True)
            if quirk in before and quirk.adds and _refuses(error, quirk.adds):
                self._held[quirk] = False
        return self._held != before


def _refuses(error: ServerError, field: str) -> bool:
    unwanted = r"unsupported|unrecogni|extra_forbidden|not (permitted|allowed|supported)|un(known|expected) "
    return error.code in (400, 422) and error.mentions(field) and error.mentions(unwanted)
