"""What a request costs: at the user's own price, or at the listed one."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from surefoot.core.messages import Price, Usage

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation


def cost_at(price: Price, usage: Usage) -> float:
    """The US dollars for `usage`."""
    cache_read = price.input if price.cache_read is None else price.cache_read
    cache_write = price.input if price.cache_write is None else price.cache_write
    return (
        usage.input_tokens * price.input
        + usage.cache_read_tokens * cache_read
        + usage.cache_write_tokens * cache_write
        + usage.output_tokens * price.output
    ) / 1_000_000


@dataclass(frozen=True, repr=False, eq=False)
class Listing:
    """A hosted model in the data bundled with genai-prices, found by provider id or else by address."""

    model: str
    provider: str | None = None
    url: str | None = None

    def cost(self, usage: Usage) -> float | None:
        """The US dollars for one request, since prices are tiered by a request's size. None if unlisted."""
        priced = self._price(usage)
        return None if priced is None else float(priced.total_price)

    @cached_property
    def window(self) -> int | None:
        priced = self._price(Usage())
        return None if priced is None else priced.model.context_window

    def _price(self, usage: Usage) -> "PriceCalculation | None":
        import genai_prices

        counts = genai_prices.Usage(
            input_tokens=usage.prompt_tokens,
            cache_read_tokens=usage.cache_read_tokens,
            cache_write_tokens=usage.cache_write_tokens,
            output_tokens=usage.output_tokens,
        )
        try:
            if self.provider:
                return genai_prices.calc_price(counts, self.model, provider_id=self.provider)
            return genai_prices.calc_price(counts, self.model, provider_api_url=self.url)
        except LookupError:
            return None
