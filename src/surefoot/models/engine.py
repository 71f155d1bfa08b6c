"""A model without tool calling, as a guide reaches it: chat turns in, and text or JSON out."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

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


class Engine(Protocol):
    """A chat model, decoded greedily with thinking off. Every failure is a `ModelError`."""

    window: int
    """The tokens that a prompt and its reply may hold together."""

    cap: int | None
    """The user's limit on the tokens of one reply."""

    continues: bool
    """It can go on from the `opening` of a reply."""

    async def write(
        self,
        turns: Sequence[Turn],
        *,
        max_tokens: int,
        schema: dict[str, Any] | None = None,
        on_text: Callable[[str], None] | None = None,
        opening: str = "",
        endings: Sequence[str] = (),
    ) -> Written:
        """Reply in JSON that fits `schema`, or else in free text. `on_text` gets each piece as it comes.

        After an `opening`, the JSON comes between a space and one of `endings`.
        """


Examine = Callable[[Engine], Awaitable[list[str]]]
"""Tries a model out, and names what it failed at."""
