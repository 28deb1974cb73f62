"""Adding up tokens, and pricing very many requests quickly."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from itertools import pairwise
from operator import add
from typing import NamedTuple

from harness.config import EndpointConfig
from harness.pricing import PriceList
from harness.records import Usage
from harness.usage.summary import Label

# The lengths of prompt above which some model of genai-prices has higher rates.
LONG_PROMPTS = (32_000, 100_000, 128_000, 199_999, 200_000, 256_000, 272_000, 512_000, 524_288)


class Tokens(NamedTuple):
    """No token is in two of these."""

    fresh: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = 0
    output: int = 0
    web_searches: int = 0

    @property
    def input(self) -> int:
        return self.fresh + self.cache_read + self.cache_write + self.cache_write_1h

    def plus(self, other: "Tokens") -> "Tokens":
        return Tokens(*map(add, self, other))


@dataclass(slots=True)
class _Batch:
    """Requests that have the same rates, so that only their sum matters."""

    at: float
    total: Tokens
    requests: int = 1

    def evenly(self) -> Iterator[tuple[int, Tokens]]:
        """The total as near-equal requests, each with how many there are of it."""
        shares = [divmod(part, self.requests) for part in self.total]
        for low, high in pairwise(sorted({0, self.requests, *(rest for _, rest in shares)})):
            yield high - low, Tokens(*(share + (low < rest) for share, rest in shares))


class Bill:
    def __init__(self, label: Label) -> None:
        self.tokens = Tokens()
        self._label = label
        self._logged_usd = 0.0
        self._batches: dict[tuple[str, bool, float, int], _Batch] = {}

    def add(self, used: Tokens, at: float, provider: str, cost: float | None, regional: bool) -> None:
        self.tokens = self.tokens.plus(used)
        if cost is not None:
            self._logged_usd += cost
            return
        key = (provider, regional, at // 86_400, bisect_left(LONG_PROMPTS, used.input))
        if batch := self._batches.get(key):
            batch.total, batch.requests = batch.total.plus(used), batch.requests + 1
        else:
            self._batches[key] = _Batch(at, used)

    def cost(self) -> float | None:
        """None if any request has no known price."""
        total = self._logged_usd
        for (provider, regional, *_), batch in self._batches.items():
            for requests, used in batch.evenly():
                price = list_price(self._label, provider, used, batch.at, regional) if any(used) else 0
                if price is None:
                    return None
                total += requests * price
        return total


def list_price(label: Label, provider: str, used: Tokens, at: float, regional: bool = False) -> float | None:
    if not provider:
        return None
    other = {"cache_write_1h_tokens": used.cache_write_1h, "web_searches": used.web_searches}
    usage = Usage(
        input_tokens=used.input,
        cached_tokens=used.cache_read,
        cache_write_tokens=used.cache_write + used.cache_write_1h,
        output_tokens=used.output,
        other_usage={unit: number for unit, number in other.items() if number},
        regional=regional,
    )
    tier = "priority" if (provider, label.tier) == ("openai", "fast") else label.tier
    return _prices(provider, label.model).cost(usage, tier, datetime.fromtimestamp(at, UTC))


@cache
def _prices(provider: str, model: str) -> PriceList:
    api = "anthropic" if provider == "anthropic" else "openai-responses"
    return PriceList(EndpointConfig(api=api, model=model or "unknown", price_provider=provider))
