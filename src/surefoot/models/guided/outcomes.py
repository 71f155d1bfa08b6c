"""What a result amounts to, whichever way its tool reports it."""

import re

from surefoot.core.messages import Result

_EMPTY = re.compile(
    r"""\s*(null|None|\[\]|\{\}|""|Done; nothing was returned\.|\{"\w+": (\[\]|null)\})?\s*"""
)
_ABSENT = (
    r"no such|not found|not exist|not in (the|our) (database|directory|index|records|system)"
    r"|nothing (found|match\w*)"
    r"|no \w+( \w+)? (with|named|called|match\w*|found|for|from)"
)
_READS_AS_MISS = re.compile(
    rf"""\W*(error"?:|unknown \w)|[^\n.:{{\[]{{0,40}}\b({_ABSENT})\b""", re.IGNORECASE
)
_VERDICT = re.compile(
    rf"\b({_ABSENT}|(Key|Lookup|Index|Value|Permission|FileNotFound)Error|declined|rejected|insufficient|already)\b",
    re.IGNORECASE,
)
_SHORT = 200


def is_empty(result: Result) -> bool:
    return result.outcome == "ok" and bool(_EMPTY.fullmatch(result.text))


def has_failed(result: Result) -> bool:
    """Whether the call did not do its job. Many tools say so in an ordinary result."""
    return result.outcome != "ok" or (len(result.text) < _SHORT and bool(_READS_AS_MISS.match(result.text)))


def is_breakdown(result: Result) -> bool:
    """Whether the tool itself is out of order. Many raise an exception only to say no."""
    return result.outcome == "timeout" or (result.outcome == "error" and not _VERDICT.search(result.text))


def cause_of(result: Result) -> str:
    """A failure's message, without the advice that is meant for a model."""
    text = result.text.strip()
    if result.outcome in ("denied", "error"):
        text = text.rpartition("\n")[0] or text
    text = re.sub(
        rf'^{re.escape(result.call.name)} failed with \w+: (?=.* )|^\{{"error": "(.*)"\}}$', r"\1", text
    )
    return re.sub(r"(?<=[.!?])\s+(Try|Call|Do not|Tell the user|Say)\b.*", "", text, flags=re.DOTALL)
