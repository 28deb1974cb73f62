"""Dividing an outside agent's time, from its first request on, by what it was waiting for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harness.proxy import Relay

Span = tuple[float, float]


@dataclass(frozen=True)
class Times:
    model: float
    """A request that gave a turn was under way."""
    tools: float
    """No request was, nor a pause after a failed one, nor a queue of the harness's."""

    @property
    def wait(self) -> float:
        return self.model + self.tools


def divide(relays: Sequence[Relay], now: float) -> Times:
    if not relays:
        return Times(0, 0)
    working = [(one.sent_at, _end(one, now)) for one in relays if one.sent_at is not None and not one.failure]
    queued = [(one.arrived_at, one.sent_at or one.ended_at or now) for one in relays]
    failed = [failed_span(one, relays, now) for one in relays if one.failure]
    idle = now - relays[0].arrived_at - _length([*working, *queued, *failed], now)
    return Times(_length(working, now), max(idle, 0))


class RunningWait:
    """The wait that `divide` gives, without going over every earlier request each time."""

    def __init__(self) -> None:
        self._earlier_seconds = 0.0
        self._recent: list[Relay] = []

    def add(self, relay: Relay) -> None:
        if self._recent and all(map(self._is_behind, self._recent[:-1])):
            self._earlier_seconds = self.seconds(self._recent[-1].arrived_at)
            del self._recent[:-1]
        self._recent.append(relay)

    def seconds(self, now: float) -> float:
        return self._earlier_seconds + divide(self._recent, now).wait

    def _is_behind(self, relay: Relay) -> bool:
        """It was over, with any pause after it, when the latest request arrived."""
        if not relay.ended_at or _end(relay, relay.ended_at) > self._recent[-1].arrived_at:
            return False
        return not relay.failure or _retry_of(relay, self._recent) is not None


def failed_span(failed: Relay, relays: Sequence[Relay], now: float) -> Span:
    """The request and the agent's pause after it, which lasts until its conversation goes on."""
    assert failed.sent_at is not None and failed.ended_at is not None
    if retry := _retry_of(failed, relays):
        return failed.sent_at, retry.arrived_at
    went_on_without_it = relays[-1].arrived_at > failed.sent_at
    return failed.sent_at, failed.ended_at if went_on_without_it else now


def _retry_of(failed: Relay, relays: Sequence[Relay]) -> Relay | None:
    assert failed.sent_at is not None
    later = (one for one in relays if one.arrived_at > failed.sent_at)
    return next((one for one in later if one.request.conversation == failed.request.conversation), None)


def pause_after(relay: Relay, relays: Sequence[Relay], now: float) -> float:
    """Until the agent's next request of any kind."""
    end = _end(relay, now)
    return max(next((one.arrived_at for one in relays if one.arrived_at > end), now) - end, 0)


def _end(relay: Relay, now: float) -> float:
    """By the stream's own stamps, as parsing it may have ended later."""
    return relay.sent_at + relay.reply.turn.seconds if relay.reply and relay.sent_at else relay.ended_at or now


def _length(spans: Iterable[Span], now: float) -> float:
    """Of their union, up to now."""
    total, reached = 0.0, float("-inf")
    for start, end in sorted(spans):
        total += max(min(end, now) - max(start, reached), 0)
        reached = max(reached, end)
    return total
