"""From the moments at which content arrived to a turn's figures. What cannot be measured is None."""

from dataclasses import dataclass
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
    first_chars: int = 0
    first_events: int = 0
    chars: int = 0
    events: int = 0

    def add(self, at: float, chars: int) -> None:
        self.last_at = at
        self.chars += chars
        self.events += 1
        if at == self.first_at:
            self.first_chars += chars
            self.first_events += 1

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
        self.content: Span | None = None
        self.visible: Span | None = None
        self.hid_reasoning = False
        """The model reasoned, and the stream had a summary of that or nothing."""

    @property
    def chars(self) -> int:
        return self.content.chars if self.content else 0

    def add(self, chars: int, visible: bool) -> None:
        self.content = self.content or Span(self.now, self.now)
        self.content.add(self.now, chars)
        if visible:
            self.visible = self.visible or Span(self.now, self.now)
            self.visible.add(self.now, chars)

    def figures(self, sent_at: float, usage: Usage, cut: bool) -> dict[str, Any]:
        """Fields of a Turn."""
        seconds = max(self.ended_at, self.content.last_at if self.content else 0, sent_at) - sent_at
        figures: dict[str, Any] = {"seconds": seconds, "cut": cut}
        if cut:
            return figures
        if usage.output_tokens and seconds:
            figures["effective_tokens_per_second"] = usage.output_tokens / seconds
        if self.content:
            figures["ttft_seconds"] = self.content.first_at - sent_at
        if self.visible:
            figures["first_visible_seconds"] = self.visible.first_at - sent_at
        span, tokens = self._streamed(usage)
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

    def _streamed(self, usage: Usage) -> tuple[Span | None, int | None]:
        """A span and a count of tokens that cover the same output."""
        output, reasoning = usage.output_tokens, usage.reasoning_tokens
        reasoning_chars = self.chars - (self.visible.chars if self.visible else 0)
        if not self.hid_reasoning and reasoning_chars >= SUMMARY_CHARS_A_TOKEN * (reasoning or 0):
            return self.content, output
        return self.visible, None if output is None or reasoning is None else output - reasoning
