"""Keeping known secrets out of whatever is journalled, and so out of prompts, spans and errors.

In what a tool is to get, a secret gives way to a marker, which a process that knows the secret can turn back.
Anywhere else it is blanked out for good, so that no model can have a tool send on a key that it has met.
"""

import base64
import copy
import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any
from urllib.parse import quote, quote_plus

from surefoot.core.run import Call, Run
from surefoot.runtime.stores.location import VARIABLE, passwords

BLANK, MARKER = "[secret]", "[secret:"
_MARKED = re.compile(r"\[secret:[a-p]{12}\]")
_SECRET_NAME = re.compile(
    r"(^|_)(API_?KEY|ACCESS_KEY|SECRET(_KEY)?|TOKEN|(PG)?PASSWORD|PASSWD|PASS|BEARER_TOKEN_BEDROCK)$",
    re.IGNORECASE,
)
_PLAIN_WORD = re.compile(r".{0,7}|[a-z]{8,11}")  # "postgres" and the like would be blanked out of any text.
_FOR_TOOLS = ("arguments", "state", "removed", "question", "message", "meta", "prompt", "preview")
_OURS = (
    "type",
    "name",
    "call_id",
    "run_id",
    "child",
    "parent",
    "id",
    "model",
    "kind",
    "outcome",
    "status",
    "stop_reason",
    "message_id",
)
# How a secret is written in an address or a document that a tool is given.
_FORMS: tuple[Callable[[str], str], ...] = (
    str,
    partial(quote, safe="", errors="replace"),
    partial(quote, errors="replace"),
    partial(quote_plus, errors="replace"),
    lambda secret: json.dumps(secret)[1:-1],
)


class Secrets:
    """The given keys, the store's password, and the environment variables that are named like secrets."""

    def __init__(self, keys: Iterable[str | None] = ()) -> None:
        named = (os.environ[name] for name in os.environ if _SECRET_NAME.search(name))
        values = {value.strip() for value in (*keys, *named, *passwords(os.environ.get(VARIABLE))) if value}
        self._values = tuple(sorted(value for value in values if not _PLAIN_WORD.fullmatch(value)))
        self._signs = _signs(self._values)
        self._marked: dict[str, str] = {}

    @property
    def values(self) -> tuple[str, ...]:
        return self._values

    def may_be_in(self, text: str) -> bool:
        """A quick test, which also holds for the text's JSON."""
        return any(sign in text for sign in self._signs)

    def scrub(self, value: Any) -> Any:
        """A JSON value with the secrets blanked out, and with no lone surrogate, which UTF-8 cannot hold."""
        return _each_text(value, partial(self._replace, lambda _: BLANK))

    def mark(self, value: Any, run_id: str) -> Any:
        """As `scrub`, with markers."""

        def marker(found: re.Match[str]) -> str:
            self._marked[written := _marker(found[0], run_id)] = found[0]
            return written

        return _each_text(value, partial(self._replace, marker))

    def hide(self, record: dict[str, Any], run_id: str) -> dict[str, Any]:
        """A record, or a call in one, as it may be stored."""

        def field(name: str, value: Any) -> Any:
            if name == "calls":
                return [self.hide(call, run_id) for call in value]
            if name == "due":
                return {tool: self.hide(due, run_id) for tool, due in value.items()}
            if name in _OURS:
                return _each_text(value, _encodable)
            return self.mark(value, run_id) if name in _FOR_TOOLS else self.scrub(value)

        hidden = {name: field(name, value) for name, value in record.items()}
        is_blanked = hidden.get("result", "").count(BLANK) > record.get("result", "").count(BLANK)
        return hidden | {"blanked": True} if is_blanked else hidden

    def reveal(self, value: Any, run_id: str) -> Any:
        """The inverse of `mark`. The marker of a secret that is not known here stays."""

        def secret(found: re.Match[str]) -> str:
            forms = (form(value) for form in _FORMS for value in self._values)
            known = (text for text in forms if _marker(text, run_id) == found[0])
            return self._marked.get(found[0]) or next(known, found[0])

        return _each_text(value, partial(_MARKED.sub, secret))

    def reveal_call(self, call: Call, run_id: str) -> Call:
        return replace(
            call, **{name: self.reveal(getattr(call, name), run_id) for name in ("arguments", "preview")}
        )

    def reveal_run(self, run: Run) -> Run:
        texts = {name: self.reveal(getattr(run, name), run.id) for name in ("question", "state", "meta")}
        texts["messages"] = copy.copy(run.messages)  # It also holds the conversation.
        texts["messages"][:] = self.reveal(run.messages, run.id)
        return replace(run, calls=[self.reveal_call(call, run.id) for call in run.calls], **texts)

    def _replace(self, by: Callable[[re.Match[str]], str], text: str) -> str:
        return _encodable(_pattern(self._values).sub(by, text) if self.may_be_in(text) else text)


def is_marked(text: str) -> bool:
    return bool(_MARKED.search(text))


def _each_text(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {_each_text(key, change): _each_text(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_each_text(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


@lru_cache(1024)
def _marker(text: str, run_id: str) -> str:
    """The hash is slow and salted, since a guess at the secret can be tried against it."""
    digest = hashlib.pbkdf2_hmac("sha256", text.encode(errors="replace"), run_id.encode(), 20_000)
    return f"{MARKER}{''.join(chr(ord('a') + byte % 16) for byte in digest[:12])}]"


def _in_base64(secret: str) -> Iterator[str]:
    """At each of the three places where it can fall in a longer text."""
    data = secret.encode(errors="replace")
    for shift in range(3):
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            yield encode(bytes(shift) + data).decode()[(shift * 8 + 5) // 6 : (shift + len(data)) * 8 // 6]


def _unbroken(secret: str) -> tuple[str, ...]:
    return secret, (digits := secret.encode(errors="replace").hex()), digits.upper()


@lru_cache(16)
def _signs(secrets: tuple[str, ...]) -> frozenset[str]:
    """No escaping changes a run of ASCII letters and digits. Base64 may have a line break in either half."""
    pieces = [one for secret in secrets for one in _unbroken(secret)]
    for one in (one for secret in secrets for one in _in_base64(secret)):
        size = min(len(one) // 2, 24)
        pieces += [one[:size], one[size : 2 * size]]
    return frozenset(max(re.split("[^A-Za-z0-9]", piece), key=len) for piece in pieces)


@lru_cache(16)
def _pattern(secrets: tuple[str, ...]) -> re.Pattern[str]:
    joints = {one: "" for secret in secrets for one in _unbroken(secret)}
    joints |= {one: r"(?:[\r\n]|\\[rn]){0,2}" for secret in secrets for one in _in_base64(secret)}
    spellings = sorted(joints, key=lambda one: (-len(one), one))
    return re.compile("|".join(joints[one].join(map(_escapes, one)) for one in spellings))


@lru_cache(1024)
def _escapes(character: str) -> str:
    """A character as URLs, JSON, Python and HTML write it, also when one of them is inside another."""
    if character.isascii() and character.isalnum():
        return character
    from html.entities import html5

    code, data = ord(character), character.encode(errors="replace")
    units = re.findall("....", character.encode("utf-16-be", "replace").hex())
    slashes = r"(?:\\|%5c){1,16}"
    names = [name for name, meant in html5.items() if meant == character and name.endswith(";")]
    forms = [
        "".join(f"%(?:25){{0,3}}{byte:02x}" for byte in data),
        "".join(f"{slashes}u{unit}" for unit in units),
        "".join(f"{slashes}x{byte:02x}" for byte in data),
        f"&(?:amp;){{0,3}}(?:{'|'.join([f'#0{{0,4}}{code};', f'#x0{{0,4}}{code:x};', *names])})",
        *(
            {" ": [r"\+", "%2b"], "\n": [f"{slashes}n"], "\r": [f"{slashes}r"], "\t": [f"{slashes}t"]}.get(
                character, ()
            )
        ),
    ]
    return f"(?:(?i:{slashes})?(?:(?i:{'|'.join(forms)})|{re.escape(character)}))"
