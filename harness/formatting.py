"""Numbers and lists, written for people."""

import math
from collections.abc import Callable, Iterable

UNKNOWN = "unknown"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[str]) -> str:
    *rest, last = words
    return f"{', '.join(rest)} and {last}" if rest else last


def labelled(name: str, simulated: bool) -> str:
    return f"{name} (simulated)" if simulated else name


def rounded(value: float) -> str:
    """To three significant digits, or to a whole number from 100 up."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{float(f'{value:.3g}'):g}"


def dollars(value: float | None) -> str:
    if value is None:
        return UNKNOWN
    return "<$0.0001" if 0 < value < 0.0001 else f"${value:,.{4 if 0 < value < 0.01 else 3 if 0 < value < 1 else 2}f}"


def number(value: float | None, spec: str = ".1f") -> str:
    return UNKNOWN if value is None else format(value, spec)


def percent(rate: float | None) -> str:
    """Never rounded up to 100% or down to 0%."""
    if rate is not None and (0 < rate < 0.005 or 0.995 <= rate < 1 - 1e-9):
        return "<1%" if rate < 0.5 else ">99%"
    return number(rate, ".0%")


def span(low: float | None, high: float | None, spec: str = ".1f") -> str:
    return UNKNOWN if low is None or high is None else f"{low:{spec}} to {high:{spec}}"


def duration(seconds: float) -> str:
    size, unit = (3600, "h") if seconds >= 3600 else (60, "min") if seconds >= 60 else (1, "s")
    return f"{rounded(seconds / size)} {unit}"


def spoken(minutes: float, to_whole: Callable[[float], int] = round) -> str:
    """A length of time as a person would say it, such as "7 seconds" or "2.5 hours"."""
    if minutes < 1 / 60 and to_whole is not math.ceil:
        return "under a second"
    size, unit = (60, "hour") if minutes >= 120 else (1, "minute") if minutes >= 1 else (1 / 60, "second")
    steps = 10 if minutes / size < 10 and unit != "second" else 1
    amount = to_whole(round(minutes / size * steps, 6)) / steps
    return f"{amount:,g} {unit}{'' if amount == 1 else 's'}"


def roughly(value: float) -> float:
    """To two significant digits."""
    return float(f"{value:.2g}")


def price(usd: float) -> str:
    """For a sentence, where `dollars` is for a table."""
    return f"${usd:,.0f}" if usd >= 10 else f"${usd:.2f}" if usd >= 0.01 else dollars(usd)
