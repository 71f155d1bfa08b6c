"""The special tokens of a model on Ollama. Its vocabulary is megabytes, so it is fetched once and sifted."""

import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from surefoot.models.control_tokens import ControlTokens, special_among, tags_in
from surefoot.models.wire.reader import WRONG_SHAPE

_TOKENS, _TYPES = "tokenizer.ggml.tokens", "tokenizer.ggml.token_type"


async def control_tokens(
    name: str, shown: dict[str, Any], show_all: Callable[[], Awaitable[dict[str, Any]]]
) -> ControlTokens:
    """`shown` is the reply of /api/show, in which long lists are empty. `show_all` gets them too."""
    with suppress(*WRONG_SHAPE):
        if _TOKENS in shown["model_info"]:
            return ControlTokens(await _special(f"{name} {shown.get('modified_at')}", show_all))
    stops = re.findall(r'^stop\s+"?([<\[]\S+?)"?$', str(shown.get("parameters")), re.MULTILINE)
    return ControlTokens([*stops, *tags_in(str(shown.get("template")))], guess=True)


async def _special(name: str, show_all: Callable[[], Awaitable[dict[str, Any]]]) -> list[str]:
    from surefoot.models.embedded.cache import recall_tokens, remember_tokens

    if not (special := recall_tokens(name)):
        facts = (await show_all())["model_info"]
        if not (special := special_among(zip(facts[_TOKENS], facts[_TYPES], strict=True))):
            raise ValueError("no vocabulary")
        remember_tokens(name, special)
    return special
