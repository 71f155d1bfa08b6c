"""`Model`: a model's name and settings, and the way from the name to a backend."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.messages import Price
from surefoot.models.base import Backend

# Each module has `connect(model) -> Backend`, and is imported only when a run uses it.
PROVIDERS = {
    "local": "surefoot.models.embedded",
    "ollama": "surefoot.models.ollama",
    "openai": "surefoot.models.openai_responses",
    "anthropic": "surefoot.models.anthropic_messages",
    "openai-chat": "surefoot.models.openai_chat",
    "gemini": "surefoot.models.gemini",
    "azure": "surefoot.models.azure",
    "bedrock": "surefoot.models.bedrock",
    "vertex": "surefoot.models.vertex",
}


@dataclass(frozen=True, eq=False)
class Model:
    """A model with settings of its own.

    Args:
        name: `local`, or a provider and a model, such as `ollama:qwen3:8b`.
        base_url: The server's address, in place of the provider's environment variable.
        api_key: The key, in place of the provider's environment variable.
        context_window: The tokens that the model can hold.
        max_output_tokens: The cap on one reply.
        price: A `Price`, or its fields as a tuple or a mapping: US dollars for a million tokens.
        options: Settings that are passed to the provider.
        backend: A provider of your own, under any name: a `Backend` that all runs share, or a class or
            function that makes one for each run, which closes it.
    """

    name: str
    _: KW_ONLY
    base_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    context_window: int | None = None
    max_output_tokens: int | None = None
    price: Price | tuple[float, ...] | Mapping[str, float] | None = None
    options: Mapping[str, Any] | None = field(default=None, repr=False)
    backend: Backend | Callable[[], Backend] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.backend is not None:
            if not (isinstance(self.backend, Backend) or callable(self.backend)):
                raise InputError(f"backend must be a Backend, or make one, but got {self.backend!r:.80}.")
        elif self.provider not in PROVIDERS or not (self.id or self.name == "local"):
            forms = ", ".join(f"{provider}:NAME" for provider in PROVIDERS)
            raise InputError(f'"{self.name}" is not a model name. Use local, or one of {forms}.')
        for setting in ("context_window", "max_output_tokens"):
            if (value := getattr(self, setting)) is not None and value < 1:
                raise InputError(f"{setting} must be 1 or more, but got {value}.")
        try:
            price = self.own_price
            usable = price is None or min(price.input, price.output) >= 0
        except TypeError:
            usable = False
        if not usable:
            raise InputError(
                f"{self.price!r} is not a price. Give Price(input, output), in dollars for a million tokens."
            )

    @property
    def provider(self) -> str:
        return self.name.partition(":")[0]

    @property
    def id(self) -> str:
        """The name that the provider knows."""
        return self.name.partition(":")[2]

    @property
    def own_price(self) -> Price | None:
        """The price that the user supplied."""
        if self.price is None or isinstance(self.price, Price):
            return self.price
        return Price(**self.price) if isinstance(self.price, Mapping) else Price(*self.price)

    def _connect(self) -> Backend:
        if self.backend is not None:
            from surefoot.models.own import OwnBackend

            return OwnBackend(self)
        backend: Backend = importlib.import_module(PROVIDERS[self.provider]).connect(self)
        return backend
