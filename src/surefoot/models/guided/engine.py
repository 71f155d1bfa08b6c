"""What guided calling needs from whatever runs the model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable

from surefoot.core.messages import Usage


@dataclass(frozen=True, slots=True)
class Turn:
    """One message of a chat."""

    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, slots=True)
class Written:
    """What the model wrote. `cut` says that it ran into the token cap."""

    text: str
    usage: Usage = field(default_factory=Usage)
    cut: bool = False


@dataclass(frozen=True, slots=True)
class Odds:
    """The likeliest next tokens, as text, with their probabilities."""

    tokens: Mapping[str, float]
    usage: Usage = field(default_factory=Usage)


class Engine(Protocol):
    """A chat model, decoded greedily with thinking off. Every failure is a `ModelError`."""

    @property
    def window(self) -> int:
        """The tokens that a prompt and its reply may hold together."""

    async def write(
        self,
        turns: Sequence[Turn],
        *,
        max_tokens: int,
        schema: dict[str, Any] | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Written:
        """Reply in JSON that fits `schema`, or else in free text. `on_text` gets each piece as it comes."""


@runtime_checkable
class Steerable(Engine, Protocol):
    """An engine that can go on from the `opening` of a reply, and show its probabilities."""

    async def odds(self, turns: Sequence[Turn], opening: str) -> Odds:
        """Look at the token that would follow `opening`."""

    async def extend(
        self,
        turns: Sequence[Turn],
        opening: str,
        *,
        max_tokens: int,
        schema: dict[str, Any],
        endings: Sequence[str],
    ) -> Written:
        """Go on with a space, JSON that fits `schema`, and one of `endings`."""
