"""What a request cost. A price that is not known is None, never 0."""

from datetime import datetime
from functools import cached_property
from typing import Any

from harness.config import Config, EndpointConfig, Prices, same_tier
from harness.records import Episode, Request, Usage


class PriceList:
    def __init__(self, config: EndpointConfig) -> None:
        self._config = config

    @cached_property
    def is_known(self) -> bool:
        """For the tier that the configuration asks for."""
        return self.cost(Usage(input_tokens=1, output_tokens=1), self._config.tier) is not None

    @cached_property
    def _is_unlisted(self) -> bool:
        return self._listed_price(Usage(input_tokens=1, output_tokens=1), None, None) is None

    def cost(self, usage: Usage, served_tier: str | None, at: datetime | None = None) -> float | None:
        config = self._config
        if usage.input_tokens is None or usage.output_tokens is None:
            return None
        prices = config.prices
        if config.mock and not prices:
            prices = Prices(input=config.mock.input_price, output=config.mock.output_price)
        if config.tier and served_tier and not same_tier(served_tier, config.tier):
            prices = config.standard_prices if same_tier(served_tier, None) else None
        if prices:
            return _own_price(usage, prices)
        if self._is_unlisted:
            return None
        if served_tier is None and not same_tier(config.tier, None):
            return None  # the server did not say which of two prices applies
        return self._listed_price(usage, served_tier, at)

    def _listed_price(self, usage: Usage, tier: str | None, at: datetime | None) -> float | None:
        import genai_prices

        config = self._config
        # By provider, never by model alone: the same model has another price at each host.
        where: dict[str, Any] = (
            {"provider_id": config.price_provider} if config.price_provider else {"provider_api_url": config.url}
        )
        context: Any = (
            None if same_tier(tier, None) else {"speed" if config.api == "anthropic" else "service_tier": tier}
        )
        try:
            counts = genai_prices.Usage(
                input_tokens=usage.input_tokens,
                cache_read_tokens=usage.cached_tokens,
                cache_write_tokens=usage.cache_write_tokens,
                output_tokens=usage.output_tokens,
            )
            price = genai_prices.calc_price(
                counts, config.model, genai_request_timestamp=at, price_context=context, **where
            )
        except (LookupError, ValueError):
            return None
        # The library prices a tier that it does not know as standard, and a model with no rates as free.
        if context and all(variant.when != context for variant in price.model.price_variants or ()):
            return None
        return float(price.total_price) or None


class Repricing:
    """Corrects the costs that were stored under earlier prices."""

    def __init__(self, config: Config, names: list[str]) -> None:
        self._prices = {name: PriceList(config.configs[name]) for name in names if name in config.configs}

    def reprice_request(self, request: Request, config: str) -> None:
        if prices := self._prices.get(request.by or config):
            request.cost_usd = prices.cost(request, request.served_tier, request.started_at)

    def reprice_episode(self, episode: Episode) -> None:
        if any((request.by or episode.config) in self._prices for request in episode.requests):
            for request in episode.requests:
                self.reprice_request(request, episode.config)
            episode.add_up_cost()


def _own_price(usage: Usage, prices: Prices) -> float:
    read, written = usage.cached_tokens or 0, usage.cache_write_tokens or 0
    per_million = (
        max((usage.input_tokens or 0) - read - written, 0) * prices.input
        + read * (prices.input if prices.cache_read is None else prices.cache_read)
        + written * (prices.input if prices.cache_write is None else prices.cache_write)
        + (usage.output_tokens or 0) * prices.output
    )
    return per_million / 1e6
