"""From the moments at which content arrived to a turn's figures. What cannot be measured is None."""

from dataclasses import dataclass
from itertools import takewhile
from operator import itemgetter
from typing import Any

from harness.records import Usage

# An answer is a burst, with no rate of its own, if it all came within this time or mostly in its first read.
BURST_SECONDS = 0.05
BURST_SHARE = 0.8
# Reasoning text with fewer characters than this for each counted token is a summary, not the tokens themselves.
SUMMARY_CHARS_A_TOKEN = 2


@dataclass(slots=True)
class Span:
    first_at: float
    last_at: float
    first_chars: int
    first_events: int
    chars: int
    events: int

    @classmethod
    def of(cls, arrivals: list[tuple[float, int, bool]]) -> "Span | None":
        if not arrivals:
            return None
        first = list(takewhile(lambda arrival: arrival[0] == arrivals[0][0], arrivals))
        first_chars, chars = (sum(map(itemgetter(1), part)) for part in (first, arrivals))
        return cls(arrivals[0][0], arrivals[-1][0], first_chars, len(first), chars, len(arrivals))

    def first_share(self, tokens: int | None) -> float:
        """The share of the tokens that came in the first read, and so were generated before the clock started."""
        if tokens and self.events >= 0.9 * tokens:  # about one token an event
            return self.first_events / self.events
        return self.first_chars / self.chars


class Timeline:
    def __init__(self) -> None:
        self.now = 0.0
        """When the event that is being parsed arrived."""
        self.ended_at = 0.0
        self.chars = 0
        self.has_visible = False
        self.hid_reasoning = False
        """The model reasoned, and the stream had a summary of that or nothing."""
        self._arrivals: list[tuple[float, int, bool]] = []

    @property
    def first_and_last(self) -> tuple[float, ...]:
        """When content began and when it last came; empty if there has been none."""
        return (self._arrivals[0][0], self._arrivals[-1][0]) if self._arrivals else ()

    def add(self, chars: int, visible: bool) -> None:
        self.chars += chars
        self.has_visible |= visible
        self._arrivals.append((self.now, chars, visible))

    def figures(self, sent_at: float, connecting_seconds: float, usage: Usage, cut: bool) -> dict[str, Any]:
        """Fields of a Turn."""
        seconds = max(self.ended_at, sent_at, *self.first_and_last) - sent_at + connecting_seconds
        figures: dict[str, Any] = {"seconds": seconds, "cut": cut}
        if cut:
            return figures
        content, visible = Span.of(self._arrivals), Span.of(list(filter(itemgetter(2), self._arrivals)))
        if usage.output_tokens and seconds:
            figures["effective_tokens_per_second"] = usage.output_tokens / seconds
        if content:
            figures["ttft_seconds"] = content.first_at - sent_at
        if visible:
            figures["first_visible_seconds"] = visible.first_at - sent_at
        span, tokens = self._streamed(usage, content, visible)
        if span:
            duration, share = span.last_at - span.first_at, span.first_share(tokens)
            figures["burst"] = duration < BURST_SECONDS or share > BURST_SHARE
            if tokens and tokens > 0 and not figures["burst"]:
                streamed = tokens * (1 - share)
                figures |= {
                    "streamed_tokens": streamed,
                    "stream_seconds": duration,
                    "tokens_per_second": streamed / duration,
                }
        return figures

    def _streamed(self, usage: Usage, content: Span | None, visible: Span | None) -> tuple[Span | None, int | None]:
        """A span and a count of tokens that cover the same output."""
        output, reasoning = usage.output_tokens, usage.reasoning_tokens
        reasoning_chars = self.chars - (visible.chars if visible else 0)
        if not self.hid_reasoning and reasoning_chars >= SUMMARY_CHARS_A_TOKEN * (reasoning or 0):
            return content, output
        return visible, None if output is None or reasoning is None else output - reasoning
