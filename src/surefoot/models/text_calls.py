"""Calls that a model wrote into its text, where the server did not pick them out.

A reply counts as calls only if it is nothing else, or if it ends in calls that carry a chat template's own
markers. Anything that looks like talk about a call is left as text: not running one is the safe mistake.
"""

import re
from collections.abc import Iterable

from surefoot.core.messages import ToolCall
from surefoot.models.dialects import Found, read_calls
from surefoot.models.wire.names import ToolNames

MAX_CHARACTERS = 1_000_000

# Patterns are compiled on first use, by `re`: most runs never need them.
_MARKER = (
    r"<[|｜]?(?:[\w｜]{1,10}[:｜])?(?:tool[_▁]?calls?|function_calls?|tool_use|start_function_call|python_tag"
    r"|python_start|start_action|action_start)(?:[_▁]\w{1,20}(?:▁\w{1,20})?)?[|｜]?>"
    r"|<function[= ]|<invoke name=|\[TOOL_(?:CALLS|REQUEST)\]|\bfunctools(?=\[)"
    r"|(?:<\|start\|>assistant ?)?(?:<\|channel\|>\w{1,12} )?to=functions\."
    r"|^Action:(?=.{1,200}\nAction Input:)"
)
_QUOTING = (
    r"\b(?:examples?|instance|e\.g|such as|like (?:this|so)|looks? like|format|syntax|template|sample"
    r"|would|could|you (?:can|may|should|write|send)|says?|said|reads|wrote|written|contain\w*|quot\w+|found"
    r"|returned|shows?|asks?|not|never|cannot|\w+n['’]t)\b"
)
_INTENT = r"\b(?:let me|let['’]s|I['’]ll|I will|I need to|going to) (?!not|never|show|quote|repeat)"


def recover(text: str, tool_names: Iterable[str]) -> tuple[ToolCall, ...]:
    """The calls in a reply's text, if that is what the reply is.

    A marked call is returned even if its tool is unknown or its JSON broken, so that the model is told.
    """
    known = set(tool_names)
    if not known or len(text) > MAX_CHARACTERS or not any(sign in text for sign in "{(<"):
        return ()
    names = ToolNames(known)
    text = text.strip()
    marker = re.search(_MARKER, text, re.IGNORECASE | re.MULTILINE)
    found = read_calls(text)
    if not found and marker and _announces(text[: marker.start()]):
        found = read_calls(text[marker.start() :]) or _broken(text[marker.end() :])
    calls = tuple(ToolCall(names.real(name), arguments, recovered=True) for name, arguments in found)
    return calls if marker or any(call.name in known for call in calls) else ()


def _announces(lead_in: str) -> bool:
    """Whether the words before a marker lead up to a call, and do not quote one."""
    words = lead_in.rstrip()
    if not words:
        return True
    glued = words == lead_in and (words[-1].isalnum() or words[-1] in ":?")
    stands_apart = lead_in.rstrip(" \t").endswith("\n") or words.endswith((".", "!", "。"))
    if not (glued or stands_apart) or words.count("```") % 2:
        return False
    sentence = re.split(r"(?<=[.!?])\s+(?=[A-Z])|\n", words[-500:])[-1]
    # "I could not find it, so let me search" is a call: what counts is what follows the intent.
    said_last = re.split(_INTENT, sentence, flags=re.IGNORECASE)[-1]
    return sentence.startswith("Thought:") or not re.search(_QUOTING, said_last, re.IGNORECASE)


def _broken(rest: str) -> list[Found]:
    """A marked call whose JSON does not parse. Its text stands in for the arguments, and is invalid."""
    body = re.sub(r"</\w+>\Z", "", rest).strip()
    named = re.match(r"""\[?\s*\{\s*["']?name["']?\s*:\s*["']([^"'\n]{1,200})["']""", body)
    prose_follows = "</tool_call>" in body or read_calls(body, prefix=True)
    return [(named[1], rest.strip())] if named and not prose_follows else []
