"""Numbers and lists, written for people."""

from collections.abc import Iterable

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
