"""From a parsed stream to a record that can be stored: timed, priced, and with every key masked."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from harness.config import EndpointConfig
from harness.endpoints.errors import EndpointError
from harness.endpoints.masking import Masker
from harness.endpoints.protocols.parser import Parser
from harness.endpoints.reply import Call, Reply, Stop
from harness.endpoints.timing.loop_monitor import LoopMonitor
from harness.endpoints.timing.receive import StampedStream
from harness.pricing import PriceList
from harness.records import SIMULATED_MODEL, FailedAttempt, Turn
from harness.text import excerpt, well_formed

_NAMED_BY_SERVER = ("model", "provider", "request_id", "served_tier", "stop_reason")


@dataclass(frozen=True)
class Attempt:
    """One request, and what has come back."""

    started_at: datetime
    stream: StampedStream
    parser: Parser


class Recorder:
    def __init__(self, config: EndpointConfig, secrets: Mapping[str, str], monitor: LoopMonitor) -> None:
        self.prices = PriceList(config)
        self._config, self._monitor = config, monitor
        self.masker = Masker(secrets.values())
        self._address_maskers: list[Masker] = []

    def hide_address(self, parts: Mapping[str, set[str]]) -> None:
        """What each variable put in `base_url`. Only errors lose it: a model may have its own use for a host's name."""
        self._address_maskers = [Masker(texts, f"${{{variable}}}") for variable, texts in parts.items()]

    def hide_in_error(self, text: str) -> str:
        text = self.hide_secrets(text)
        for masker in self._address_maskers:
            text = masker.mask(text)
        return text

    def hide_secrets(self, text: str) -> str:
        return self.masker.mask(text)

    def safe_message(self, error: EndpointError) -> str:
        # Keys are masked before the text is shortened, or half of one could survive.
        return excerpt(well_formed(self.hide_in_error(error.message)), 500)

    def failure(self, attempt: Attempt, error: EndpointError) -> FailedAttempt:
        usage, tier = attempt.parser.counts(), attempt.parser.facts.get("served_tier")
        if usage.input_tokens is not None:  # a stream that broke has no final count, but its input is billed
            usage.output_tokens = usage.output_tokens or 0
        failed = FailedAttempt(
            **vars(usage),
            kind=error.kind,
            message=error.message,
            seconds=time.perf_counter() - attempt.stream.started_at,
            started_at=attempt.started_at,
            served_tier=tier and self._safe_name(tier),
            billed_usd=self._billed_usd(attempt.parser),
        )
        failed.cost_usd = self.prices.cost_of(failed)
        return failed

    def reply(self, attempt: Attempt) -> Reply:
        """Raises EndpointError if the stream does not add up to a turn."""
        stream, parser = attempt.stream, attempt.parser
        reply = parser.finish(stream.sent_at, stream.sent_at - stream.started_at)
        turn = reply.turn
        reply.id = turn.request_id
        reply.simulated = self._config.mock is not None or (turn.model or "").startswith(SIMULATED_MODEL)
        turn.started_at = attempt.started_at
        turn.request_id = stream.headers.get("x-request-id") or stream.headers.get("request-id") or turn.request_id
        refused_outright = reply.rejection and not parser.timeline.chars and not parser.usage
        turn.billed_usd = 0 if refused_outright else self._billed_usd(parser)
        turn.cost_usd = self.prices.cost_of(turn)
        turn.max_lag_seconds, turn.lag_seconds = self._monitor.during(
            stream.started_at, stream.started_at + turn.seconds, parser.timeline.first_and_last
        )
        if reply.stop not in (Stop.END, Stop.LENGTH):
            _turn_calls_into_text(reply)
        self._mask_reply(reply)
        self._mask_turn(turn)
        return reply

    def _billed_usd(self, parser: Parser) -> float | None:
        """Another server's `cost` may be in any unit."""
        return parser.billed_usd() if self._config.is_openrouter else None

    def _mask_reply(self, reply: Reply) -> None:
        reply.text = self.hide_secrets(reply.text)
        reply.reasoning = self.hide_secrets(reply.reasoning)
        reply.rejection = self.hide_in_error(reply.rejection)
        for call in reply.calls:
            call.id = self.hide_secrets(call.id)
            call.name = self.hide_secrets(call.name)
            call.arguments = self.hide_secrets(call.arguments)

    def _mask_turn(self, turn: Turn) -> None:
        for field in _NAMED_BY_SERVER:
            if value := getattr(turn, field):
                setattr(turn, field, self._safe_name(value))

    def _safe_name(self, name: str) -> str:
        return well_formed(self.hide_secrets(name))[:200]


def _turn_calls_into_text(reply: Reply) -> None:
    """None of these calls may run, and a history must not hold a call without a result."""
    reply.text += "".join(f"\n{call.name} {call.arguments}" for call in reply.calls)
    reply.parts = [part for part in reply.parts if not isinstance(part, Call)]
    reply.calls = []
