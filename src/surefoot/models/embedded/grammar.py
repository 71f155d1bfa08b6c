"""What holds a reply to a JSON Schema, in the terms of llama.cpp's server."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

# JSON as models write it. Free white space would let one pad a value for ever.
_JSON_STYLE = {"item_separator": ", ", "key_separator": ": ", "whitespace_flexible": False, "lenient": True}
_ONE_SPELLING = re.compile(r'"[\w.-]+"')


def grammar(schema: dict[str, Any], endings: Sequence[str]) -> str:
    """With `endings`, the value comes between a space and one of them."""
    rule = f'" " value ({" | ".join(map(json.dumps, endings))})' if endings else "value"
    value = json.dumps({**schema, "x-guidance": _JSON_STYLE})
    return f"%llguidance {{}}\nstart: {rule}\nvalue: %json {value}"


def forced(schema: dict[str, Any], endings: Sequence[str]) -> dict[str, str]:
    """For a choice of names, each whole reply by the shortest start that no other has.

    The grammar leaves one way on from there, so the rest need not be sampled.
    """
    names = {json.dumps(name) for name in schema.get("enum", ())}
    if len(endings) != 1 or not all(map(_ONE_SPELLING.fullmatch, names)):
        return {}
    starts = Counter(start for name in names for start in accumulate(name))
    return {
        next(start for start in accumulate(name) if starts[start] == 1): f" {name}{endings[0]}"
        for name in names
    }
