"""An engine's requests within one turn, with their tokens added up."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from surefoot.core.errors import ModelError
from surefoot.core.messages import Usage
from surefoot.models.guided.engine import Engine, Steerable, Turn, Written
from surefoot.models.guided.schemas import Schema

_WORTH_A_LOOK = 0.01


class Pen:
    def __init__(self, engine: Engine, max_tokens: int) -> None:
        self._engine = engine
        self.max_tokens = max_tokens
        self.usage = Usage()

    async def write(
        self,
        turns: Sequence[Turn],
        schema: Schema | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Written:
        reply = await self._engine.write(turns, max_tokens=self.max_tokens, schema=schema, on_text=on_text)
        self.usage += reply.usage
        return reply

    async def extend(
        self, turns: Sequence[Turn], opening: str, schema: Schema, endings: Sequence[str]
    ) -> Written:
        assert isinstance(self._engine, Steerable)
        reply = await self._engine.extend(
            turns, opening, max_tokens=self.max_tokens, schema=schema, endings=endings
        )
        self.usage += reply.usage
        return reply

    async def weigh(
        self, turns: Sequence[Turn], opening: str, options: Sequence[str], so_far: str = "", mass: float = 1.0
    ) -> dict[str, float]:
        """The probability that each option comes next, however the model splits it into tokens.

        An option is followed only as far as it takes to tell it from the others.
        """
        assert isinstance(self._engine, Steerable)
        odds = await self._engine.odds(turns, opening + so_far)
        self.usage += odds.usage
        weights = dict.fromkeys(options, 0.0)
        for token, chance in odds.tokens.items():
            text, share = so_far + token, mass * chance
            fitting = [
                option for option in options if token and (option.startswith(text) or text.startswith(option))
            ]
            if len(fitting) > 1 and share > _WORTH_A_LOOK:
                parts = await self.weigh(turns, opening, fitting, text, share)
            else:
                parts = {option: share / len(fitting) for option in fitting}
            for option, part in parts.items():
                weights[option] += part
        return weights


def read_object(reply: Written) -> tuple[dict[str, Any], str]:
    """The JSON object with which a reply begins, and what follows it."""
    text = reply.text.lstrip()
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(text)
    except ValueError:
        value = None
    if not isinstance(value, dict):
        cause = "ran past the output limit" if reply.cut else "was not a JSON object"
        raise ModelError(
            f"The model's tool call {cause}. Raise max_output_tokens, or try a stronger model.", "garbled"
        )
    return value, text[end:]
