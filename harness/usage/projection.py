"""What a faster and more expensive tier would have done to the same work."""

from harness.formatting import count, dollars, duration
from harness.usage.summary import Effect, Projection, UsageRow

FEW_PROMPTS = 30


def project(rows: list[UsageRow], speedup: float, price_factor: float) -> Projection:
    def effect(work: str, part: list[UsageRow], time_share: float, cost_share: float) -> Effect:
        hours = sum(row.model_seconds for row in part) * time_share / 3600
        costs = [row.interactive_cost_usd for row in part]
        extra = None if None in costs else sum(filter(None, costs)) * cost_share
        rate = extra / hours if extra is not None and hours else None
        return Effect(work=work, hours_saved=hours, extra_usd=extra, break_even_hourly_rate_usd=rate)

    def upgrade(work: str, part: list[UsageRow]) -> Effect:
        return effect(work, part, 1 - 1 / speedup, price_factor - 1)

    answered = [row for row in rows if not row.was_only_interrupted]
    interactive = [row for row in answered if row.wait_seconds or row.interactive_cost_usd != 0]
    standard = [row for row in interactive if row.tier in (None, "standard")]
    priced = [row for row in standard if row.interactive_cost_usd is not None]
    fast = [row for row in interactive if row.tier == "fast"]
    total = upgrade("All standard work", standard) if standard else None
    priced_total = upgrade("Standard work with a known cost", priced) if 0 < len(priced) < len(standard) else None
    already_fast = effect("Already fast, against standard", fast, speedup - 1, 1 - 1 / price_factor) if fast else None
    prompts = sum(row.prompts for row in interactive)
    return Projection(
        speedup=speedup,
        price_factor=price_factor,
        total=total,
        priced=priced_total,
        rows=[upgrade(", ".join(filter(None, (row.agent, row.model, row.tier))), [row]) for row in standard],
        already_fast=already_fast,
        text=f"Projection, at {speedup:g} times the speed and {price_factor:g} times the price: "
        + _verdict(total, priced_total, already_fast)
        + (f" That rests on only {count(prompts, 'prompt')}." if 0 < prompts < FEW_PROMPTS else ""),
    )


def _verdict(total: Effect | None, priced_total: Effect | None, already_fast: Effect | None) -> str:
    if total is None:
        text = "nobody waited on a standard tier (headless sessions do not count), so there is nothing to speed up."
    else:
        text = f"a fast tier would have saved {_trade(total)}"
    if priced_total:
        text += f" Where the cost is known, it would have saved {_trade(priced_total)}"
    if already_fast:
        text += f" Apart from that, work that was already on a fast tier saved {_trade(already_fast)}"
    return text


def _trade(effect: Effect) -> str:
    saved, rate = duration(effect.hours_saved * 3600), effect.break_even_hourly_rate_usd
    if effect.extra_usd is None:
        return f"{saved}, at an unknown cost."
    pays = "which never pays" if rate is None else f"which pays above {dollars(rate)} an hour if all of a wait is lost"
    return f"{saved} for {dollars(effect.extra_usd)} more, {pays}."
