"""The seam between the loop and a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING

from surefoot.core.events import Event
from surefoot.core.messages import Reply, Request, Usage

if TYPE_CHECKING:
    from contextlib import AbstractAsyncContextManager

    from surefoot.models.engine import Engine, Examine

Emit = Callable[[Event], None]
"""Takes `TextDelta`, `Notice` and `Progress` events. Call it on the event loop's thread."""

DEFAULT_WINDOW = 32_768


class Backend(ABC):
    """One run's connection to one model. It is made, used and closed on one event loop.

    Making one is cheap and does no I/O. Every failure is a `ModelError`: the loop does the retrying.
    """

    name: str
    """What the journal calls the model. `prepare` may make it more exact."""

    window: int | None = DEFAULT_WINDOW
    """The tokens that a request may hold, or None for a backend that fits its own prompts."""

    media_types: Collection[str] = ()
    """The types of `File` that the model can see, such as `image/png`. `prepare` may set them."""

    guided = False
    """The model has no tool calling of its own, so it is reached through `engine` and not `complete`."""

    examine: "Examine | None" = None
    """Given before `prepare`, for a backend that tries out a model on first use."""

    async def prepare(self, emit: Emit) -> None:  # noqa: B027
        """Get ready for the first request: download, load, look up the window. No time limit runs."""

    @abstractmethod
    async def complete(self, request: Request, emit: Emit) -> Reply:
        """Take one turn, streaming its text through `emit`. Cancelling it must stop the model."""

    async def load_engine(self) -> None:  # noqa: B027
        """A `guided` model is about to be asked, so it may load now. A failure is left for that request."""

    def engine(self) -> "AbstractAsyncContextManager[Engine]":
        """Hold a `guided` model for one turn."""
        raise NotImplementedError

    def cost(self, usage: Usage) -> float | None:
        """The US dollars for one request, or None if the price is unknown. It needs no `prepare`."""
        return None

    async def close(self) -> None:  # noqa: B027
        """Release the connection."""
