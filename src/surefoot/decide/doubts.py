"""Figures that a sub-agent's answer has no source for.

They are listed in the result's own first line. So the model reads them, and they stay marked in a history
that an application stores and brings back.
"""

import json
import re
from collections.abc import Sequence

from surefoot.tools.argument_repair import parse_json

_OPENING = "[Unchecked, since no source has these: "


def with_doubts(text: str, doubts: Sequence[str]) -> str:
    return f"{_OPENING}{json.dumps(doubts, ensure_ascii=False)[1:]}\n{text}" if doubts else text


def has_doubts(result: str) -> bool:
    return result.startswith(_OPENING)


def undoubted(result: str) -> str:
    """The part of a result that is evidence."""
    if not has_doubts(result):
        return result
    line, _, text = result.partition("\n")
    return without(text, [str(one) for one in parse_json(f"[{line.removeprefix(_OPENING)}") or ()])


def without(text: str, doubts: Sequence[str]) -> str:
    for doubt in sorted(doubts, key=len, reverse=True):
        words = r"\s+".join(map(re.escape, doubt.split()))
        edges = (r"(?<!\d)(?<!\d[.,])", r"(?![.,]?\d)")
        start, end = (edge * at.isdigit() for edge, at in zip(edges, (doubt[:1], doubt[-1:]), strict=True))
        text = re.sub(start + words + end, " … ", text) if words else text
    return text
