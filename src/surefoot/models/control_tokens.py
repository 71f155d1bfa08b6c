"""Keeping text from spelling a model's control tokens, with which a result could forge a turn.

A local server looks for them in the whole rendered prompt, so each one in our text gets a zero-width space.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from surefoot.core.messages import ToolCall
from surefoot.text.patterns import lazy

_BREAK = "\u200b"
_LONGEST = 128
_UNKNOWN, _CONTROL, _USER_DEFINED = 2, 3, 4  # GGUF's types of token that llama.cpp looks for in text.
_BARRED = r"</?[|｜][^\s<>]{1,80}>|<\w{1,40}\|>"
_FAMILIAR = (
    rf"{_BARRED}|</?｜|<</?SYS>>|</?s>|<(?:bos|eos|pad|unk|sop|eop|escape|EOT|PRE|SUF|MID)>"
    r"|<(?:start|end|begin|beginning)_(?:of|function)_\w{1,20}>|<(?:extra_id_|SPECIAL_|unused)\d{1,5}>"
    r"|</?(?:\w{1,10}:)?(?:tools|tool_(?:call|response|result)s?|think|arg_key|arg_value)>|</?seed:\w{1,20}>"
    r"|\[/?(?:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_(?:CALLS|RESULTS|CONTENT)|ARGS|CALL_ID|THINK|[gs]MASK)\]"
    r"|\]~!?b[\[\]]|\[e~\["
)


def special_among(vocabulary: Iterable[tuple[str, int]]) -> list[str]:
    """Those that matter, of a GGUF file's tokens and their types."""
    return [token for token, kind in vocabulary if _is_special(token, kind)]


def _is_special(token: str, kind: int) -> bool:
    if kind in (_UNKNOWN, _CONTROL):
        return bool(token.strip())
    if kind == _USER_DEFINED:  # Some vocabularies add plain words and runs of white space in this way.
        return len(token) > 1 and re.search(r"[^\w\s▁]", token) is not None
    # llama.cpp takes the usual names for control tokens, even where the file says that they are not.
    return token.startswith("<") and re.fullmatch(_FAMILIAR, token) is not None


class ControlTokens:
    """One model's special tokens.

    Args:
        tokens: Those that are known to be its own.
        guess: They are not all, so those of the usual model families count too.
    """

    def __init__(self, tokens: Iterable[str] = (), *, guess: bool = False) -> None:
        self._tokens = {token for token in tokens if token}
        self._lengths = {len(token) for token in self._tokens}
        self._pattern = lazy(_FAMILIAR if guess else _BARRED)  # Most texts hold no bracket.
        firsts = {"<", "[", "]", *(token[0] for token in self._tokens)}
        self._first = re.compile(f"[{re.escape(''.join(sorted(firsts)))}]")

    def defuse(self, text: str) -> str:
        """The text, unchanged unless it spells a token."""
        return self._first.sub(self._broken, text)

    def _broken(self, first: re.Match[str]) -> str:
        if first[0] in self._tokens:
            return f"U+{ord(first[0]):04X}"  # One character cannot be split.
        return first[0] + _BREAK if self._starts_token(first.string, first.start()) else first[0]

    def restore(self, text: str) -> str:
        """Undo `defuse` in what the model has copied, so that a tool gets the text as it was."""

        def joined(found: re.Match[str]) -> str:
            rest = text[found.end() : found.end() + _LONGEST].replace(_BREAK, "")
            return found[1] if self._starts_token(found[1] + rest, 0) else found[0]

        if _BREAK not in text and "\\u200" not in text:
            return text
        return re.sub(rf"({self._first.pattern})(?:{_BREAK}|\\u200[bB])", joined, text)

    def _starts_token(self, text: str, at: int) -> bool:
        return self._pattern.match(text, at) is not None or any(
            text[at : at + length] in self._tokens for length in self._lengths
        )


def in_strings(change: Callable[[str], str], value: Any) -> Any:
    """A JSON value with each of its strings changed."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {in_strings(change, key): in_strings(change, item) for key, item in value.items()}
    return [in_strings(change, item) for item in value] if isinstance(value, list) else value


def in_calls(change: Callable[[str], str], calls: Iterable[ToolCall]) -> tuple[ToolCall, ...]:
    """Calls with each string of their arguments changed."""
    changed = [(call, in_strings(change, call.arguments)) for call in calls]
    return tuple([call if new == call.arguments else replace(call, arguments=new) for call, new in changed])


def tags_in(template: str) -> list[str]:
    """What looks like a token in a chat template, for a server that does not give its vocabulary."""
    return re.findall(r"<[^\s<>{}'\"\\]{1,60}>|\[/?[A-Z][A-Z_]{2,40}\]", template)
