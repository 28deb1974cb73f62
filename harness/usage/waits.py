"""Each prompt's wait, and the part of it in which a model was generating."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from harness.usage.ledger import MAX_SILENCE_SECONDS, Conversation
from harness.usage.summary import Label

QUEUED_SECONDS = 1
"""A prompt that comes sooner than this after an answer was typed before it."""
Span = tuple[float, float, Label]


@dataclass(slots=True)
class Wait:
    label: Label
    start: float
    end: float
    headless: bool
    interrupted: bool
    idle_seconds: float
    model_seconds: tuple[tuple[Label, float], ...]
    reply_seconds: float | None

    @property
    def seconds(self) -> float:
        return self.end - self.start - self.idle_seconds


def waits_in(conversation: Conversation) -> Iterator[Wait]:
    spans = _without_overlap(zip(conversation.starts, conversation.ends, conversation.labels, strict=True))
    prompts = sorted(conversation.prompts, key=lambda prompt: prompt.start)
    for prompt, following in zip_longest(prompts, prompts[1:]):
        if prompt.label is None:  # no model worked on it: a local command, say
            continue
        end = min(prompt.end, following.start) if following else prompt.end
        model_seconds: dict[Label, float] = defaultdict(float)
        for start, stop, label in _within(spans, prompt.start, end):
            model_seconds[label] += stop - start
        idle = sum(_idle_seconds(spans, start, min(stop, end)) for start, stop in prompt.silences if start < end)
        reply = prompt.next_prompt_at - prompt.end if prompt.finished and prompt.next_prompt_at else 0
        yield Wait(
            label=prompt.label,
            start=prompt.start,
            end=end,
            headless=prompt.headless,
            interrupted=prompt.interrupted,
            idle_seconds=idle,
            model_seconds=tuple(model_seconds.items()),
            reply_seconds=reply if reply >= QUEUED_SECONDS else None,
        )


def overlap_seconds(waits: list[Wait]) -> float:
    """Waits with a long silence are left out, since they may span a night."""
    spans = [(wait.start, wait.end, wait.label) for wait in waits if not wait.idle_seconds]
    return max(_length(spans) - _length(_without_overlap(spans)), 0)


def _length(spans: list[Span]) -> float:
    return sum(end - start for start, end, _ in spans)


def _without_overlap(spans: Iterable[Span]) -> list[Span]:
    """In order. A moment that two spans share goes to the one that began first."""
    kept: list[Span] = []
    reached = 0.0
    for start, end, label in sorted(spans, key=lambda span: span[0]):
        if end > reached:
            kept.append((max(start, reached), end, label))
            reached = end
    return kept


def _within(spans: list[Span], start: float, end: float) -> list[Span]:
    first = bisect_right(spans, start, key=lambda span: span[1])
    last = bisect_left(spans, end, key=lambda span: span[0])
    return [(max(begin, start), min(stop, end), label) for begin, stop, label in spans[first:last]]


def _idle_seconds(spans: list[Span], start: float, end: float) -> float:
    """A silence in one log is not idle while a sub-agent works in another."""
    edges = [start, *(edge for span in _within(spans, start, end) for edge in span[:2]), end]
    return sum(later - earlier for earlier, later in pairwise(edges) if later - earlier > MAX_SILENCE_SECONDS)
