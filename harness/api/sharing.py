"""A run as it may be shared: with its figures, and none of the text that a model or a server wrote."""

import re
from collections.abc import Iterator

from harness.records import Charge, EndReason, Episode, FailedAttempt, Transcript, Turn
from harness.store import Run
from harness.tools import tool_names

_NAME = re.compile(r"[\w.:/@+ -]{1,120}")
_STATUS = re.compile(r"HTTP \d{3}\b")


class SharedRun(Run):
    """The text is dropped as the run is read, so nothing that is made from it can hold any."""

    @classmethod
    def of(cls, run: Run) -> "SharedRun":
        return cls(run.folder, run.info, run.config)

    def lines(self) -> Iterator[Episode]:
        tools = tool_names()
        for episode in super().lines():
            for attempt in episode.failed_attempts:
                _strip_attempt(attempt)
            for turn in (*episode.turns, *episode.side_calls):
                _strip_turn(turn)
                for call in turn.calls:
                    call.name, call.detail = call.name if call.name in tools else "other", None
            episode.error = episode.error and _kind_and_status(episode)
            yield episode

    def unfinished(self) -> list[Charge]:
        charges = super().unfinished()
        return [charge.model_copy(update={"served_tier": _name(charge.served_tier)}) for charge in charges]

    def transcript(self, episode: Episode) -> Transcript | None:
        return None


def _strip_attempt(attempt: FailedAttempt) -> None:
    status = _STATUS.match(attempt.message)
    attempt.message = status[0] if status else ""
    attempt.served_tier = _name(attempt.served_tier)


def _strip_turn(turn: Turn) -> None:
    turn.model, turn.provider, turn.served_tier = _name(turn.model), _name(turn.provider), _name(turn.served_tier)
    turn.asked_tier, turn.asked_effort = _name(turn.asked_tier), _name(turn.asked_effort)
    turn.request_id = turn.stop_reason = None


def _name(text: str | None) -> str | None:
    """What served a turn is part of the result, as long as it looks like a name."""
    return text if not text or _NAME.fullmatch(text) else "other"


def _kind_and_status(episode: Episode) -> str:
    if episode.end_reason is EndReason.ENDPOINT_ERROR and episode.failed_attempts:
        last = episode.failed_attempts[-1]
        return f"{last.kind} ({last.message})" if last.message else last.kind
    return episode.end_reason.value if episode.end_reason else "error"
