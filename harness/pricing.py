"""What a request cost. A price that is not known is None, never 0."""

import re
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from harness.config import Config, EndpointConfig, Prices, same_tier
from harness.records import EndReason, Episode, Fault, Request, RunInfo, Turn, Usage

# Both vendors add this to the price of tokens that stay in one region, and genai-prices leaves it out. See
# developers.openai.com/api/docs/guides/data-residency and platform.claude.com/docs/en/manage-claude/data-residency.
REGIONAL_SURCHARGE = 0.1
_OPENAI_REGION = re.compile(r"(mtls-)?[a-z]{2}\.api\.openai\.com")
# OpenAI exempts the models that it released before GPT-5.4, on 2026-03-05.
_NO_SURCHARGE = re.compile(r"gpt-([34]|5(\.[123])?(-|$)|oss)|o[134]|chatgpt-4o|codex-mini")
# The names of these say whether they are served globally or in a region, and that decides their price.
_ALIKE_ACROSS_AWS = re.compile(r"anthropic\.claude|openai\.gpt-\d")
_AWS_APART = re.compile(r"us-gov-|cn-|eusc-|\w+-iso")
# Where a model lacks one of these rates, genai-prices would charge a lower one or nothing.
_NEEDED_RATES = {"cache_write_1h_tokens": "cache_write_1h_mtok", "web_searches": "web_searches_kcount"}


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

    def cost_of(self, request: Request) -> float | None:
        """By the user's prices, else the provider's own figure, else the price list."""
        config = self._config
        if request.billed_usd is not None and config.is_openrouter and not config.prices:
            return request.billed_usd  # it depends on the host that OpenRouter chose
        if request.billed_usd == 0 and _has_no_counts(request):
            return 0 if self.is_known else None
        return self.cost(request, request.served_tier, request.started_at)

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
        if _may_cost_more_than_listed(config):
            return None
        # By provider, never by model alone: the same model has another price at each host.
        provider = config.price_list
        where: dict[str, Any] = {"provider_id": provider} if provider else {"provider_api_url": config.url}
        context: Any = (
            None if same_tier(tier, None) else {"speed" if config.api == "anthropic" else "service_tier": tier}
        )
        model = config.model.removeprefix("google/") if config.provider == "vertex" else config.model
        other = usage.other_usage or {}
        if "cache_write_12h_tokens" in other:
            return None  # genai-prices has no such unit
        try:
            counts = genai_prices.Usage(
                input_tokens=usage.input_tokens,
                cache_read_tokens=usage.cached_tokens,
                cache_write_tokens=usage.cache_write_tokens,
                output_tokens=usage.output_tokens,
                # Anthropic's count of thinking is an estimate, which can pass the total.
                output_reasoning_tokens=min(usage.reasoning_tokens or 0, usage.output_tokens or 0),
                **other,
            )
            price = genai_prices.calc_price(counts, model, genai_request_timestamp=at, price_context=context, **where)
        except (LookupError, ValueError):
            return None
        if config.provider and not config.price_provider and price.model not in price.provider.models:
            return None  # for a model that Google's list lacks, the library gives Anthropic's price
        # The library prices a tier that it does not know for that day as standard, and a model with no rates as free.
        if context and not any(
            variant.when == context and (not variant.constraint or variant.constraint.active(at or datetime.now(UTC)))
            for variant in price.model.price_variants or ()
        ):
            return None
        if any(unit in other and getattr(price.model_price, rate) is None for unit, rate in _NEEDED_RATES.items()):
            return None
        total = float(price.total_price)
        if self._has_surcharge(usage):
            total += REGIONAL_SURCHARGE * float(price.input_price + price.output_price)
        return total or None

    def _has_surcharge(self, usage: Usage) -> bool:
        if _OPENAI_REGION.fullmatch(self._config.host or ""):
            return not _NO_SURCHARGE.match(self._config.model)
        return usage.regional and not self._config.cloud  # its listed price is that of the region already


class Repricing:
    """Corrects the costs that were stored under earlier prices."""

    def __init__(self, config: Config, info: RunInfo) -> None:
        endpoints = {name: config.configs[name] for name in info.repriced if name in config.configs}
        self._prices = {name: PriceList(endpoint) for name, endpoint in endpoints.items()}
        self._stored_as_billed = {
            name for name, endpoint in endpoints.items() if endpoint.is_openrouter and name not in info.had_prices
        }

    def reprice_request(self, request: Request, config: str) -> None:
        name = request.by or config
        if name not in self._prices:
            return
        # Release 0.1.0 kept a provider's figure, and the 0 of a refused request, only as the cost.
        was_free = request.cost_usd == 0 and _has_no_counts(request)
        if "billed_usd" not in request.model_fields_set and (was_free or name in self._stored_as_billed):
            request.billed_usd = request.cost_usd
        request.cost_usd = self._prices[name].cost_of(request)

    def reprice_episode(self, episode: Episode) -> None:
        if any((request.by or episode.config) in self._prices for request in episode.requests):
            for turn in episode.turns:
                if _was_refused_outright(turn, episode):
                    turn.billed_usd = 0
            for request in episode.requests:
                self.reprice_request(request, episode.config)
            episode.add_up_cost()


def _may_cost_more_than_listed(config: EndpointConfig) -> bool:
    """genai-prices has the rates of Azure's Global deployments, Vertex's global endpoint and AWS's us-east-1."""
    if config.price_provider or not config.cloud:
        return False
    if config.provider == "bedrock":
        is_alike = _ALIKE_ACROSS_AWS.search(config.model) and not _AWS_APART.match(config.region or "")
        return not (is_alike or config.region == "us-east-1")
    return config.region != "global"  # nothing tells of what type an Azure deployment is


def _has_no_counts(usage: Usage) -> bool:
    return usage.input_tokens is None and usage.output_tokens is None


def _was_refused_outright(turn: Turn, episode: Episode) -> bool:
    """For a turn that release 0.1.0 stored with no price, and so with no cost of 0 to show it."""
    if "billed_usd" in turn.model_fields_set or not turn.cut or turn.ttft_seconds is not None:
        return False
    was_rejected = any(call.fault is Fault.REJECTED for call in turn.calls)
    return _has_no_counts(turn) and (was_rejected or episode.end_reason is EndReason.CONTEXT_LIMIT)


def _own_price(usage: Usage, prices: Prices) -> float | None:
    if "web_searches" in (usage.other_usage or {}):
        return None  # `prices` covers only tokens
    read, written = usage.cached_tokens or 0, usage.cache_write_tokens or 0
    per_million = (
        max((usage.input_tokens or 0) - read - written, 0) * prices.input
        + read * (prices.input if prices.cache_read is None else prices.cache_read)
        + written * (prices.input if prices.cache_write is None else prices.cache_write)
        + (usage.output_tokens or 0) * prices.output
    )
    return per_million / 1e6
