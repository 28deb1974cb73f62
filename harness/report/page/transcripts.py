"""Each episode's timeline and transcript, packed to fit in the page."""

import base64
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import orjson

from harness.records import AttemptText, Episode, Transcript, Turn
from harness.store import Run
from harness.store.merge import renumbered
from harness.text import clip

MAX_TRANSCRIPTS = 2000
CLIPS = (4000, 800, 200, 50)
"""Long texts are cut to the first of these that lets every episode in."""
EVIDENCE_FACTOR = 8
"""The diff and the test output show the mistake, so they get this much more room."""

_TITLES = {"system": "The system prompt", "user": "The model was told"}
_ATTEMPT = {"outcome", "end_reason", "wait_seconds", "cost_usd", "turns", "tests_passed"}

Key = tuple[str, str, int]
Source = tuple[int, Run, Episode]


@dataclass
class PackedEpisodes:
    clip: int | None
    """None where transcripts are left out on purpose."""
    chunks: list[str] = field(default_factory=list)
    """One for each task, since its episodes repeat each other: JSON by episode number, in zlib, in base64."""
    chunk_of: dict[int, int] = field(default_factory=dict)
    """By episode number. Those that are not here were left out."""


def pack(keys: Sequence[Key], runs: Sequence[Run], transcripts: bool, budget: int) -> PackedEpisodes:
    """As many of these episodes as `budget` bytes hold, in the order of `keys`."""
    numbers = {key: number for number, key in enumerate(keys[:MAX_TRANSCRIPTS])}
    latest = {numbers[episode.key]: (run, episode) for run, episode in renumbered(runs) if episode.key in numbers}
    tasks: dict[str, list[Source]] = defaultdict(list)
    for number, (run, episode) in sorted(latest.items()):
        tasks[episode.task].append((number, run, episode))
    for limit in CLIPS if transcripts else (None,):
        packed = _pack_clipped(list(tasks.values()), limit, budget)
        if len(packed.chunks) == len(tasks):
            break
    return packed


def _pack_clipped(tasks: list[list[Source]], limit: int | None, budget: int) -> PackedEpisodes:
    packed = PackedEpisodes(limit)
    for sources in tasks:
        details = {str(number): _details(run, episode, limit) for number, run, episode in sources}
        chunk = base64.b64encode(zlib.compress(orjson.dumps(details), 9)).decode()
        budget -= len(chunk) + 16 * len(sources)  # each episode also takes an entry in chunk_of
        if budget < 0:
            break
        packed.chunk_of |= {number: len(packed.chunks) for number, _, _ in sources}
        packed.chunks.append(chunk)
    return packed


def _details(run: Run, episode: Episode, limit: int | None) -> dict[str, Any]:
    transcript = run.transcript(episode) if limit else None
    return {
        **episode.model_dump(include={"end_reason", "error", "tests_passed", "tests_expected", "files_changed"}),
        **episode.model_dump(include={"suspicions"}, exclude_defaults=True),
        "retries": [[attempt.kind, round(attempt.seconds, 2)] for attempt in episode.failed_attempts],
        "turns": [_turn(turn) for turn in episode.turns],
        "attempts": [one.model_dump(include=_ATTEMPT) for one in episode.attempts] if len(episode.attempts) > 1 else [],
        "transcript": _clipped(transcript, limit) if transcript and limit else None,
    }


def _turn(turn: Turn) -> dict[str, Any]:
    calls = [
        {
            "name": call.name,
            "seconds": round(call.seconds, 2),
            **call.model_dump(include={"fault", "flags", "detail", "judged"}, exclude_defaults=True),
        }
        for call in turn.calls
    ]
    times = {"seconds": turn.seconds, "ttft": turn.ttft_seconds}
    return {**{key: value and round(value, 2) for key, value in times.items()}, "by": turn.by, "calls": calls}


def _clipped(transcript: Transcript, limit: int) -> dict[str, Any]:
    # An outside agent may put words of its own before the task.
    opening = takewhile(lambda message: message.role != "assistant", transcript.messages)
    task = max((number for number, message in enumerate(opening) if message.role == "user"), default=None)
    messages = [
        {
            "role": message.role,
            "text": clip(message.text, limit * (EVIDENCE_FACTOR if number == task else 1)),
            "title": "The task" if number == task else _TITLES.get(message.role),
            "reasoning": clip(message.reasoning, limit),
            "calls": [[clip(call.arguments, limit), clip(call.result, limit)] for call in message.calls],
        }
        for number, message in enumerate(transcript.messages)
    ]
    attempts = [
        {"message": clip(one.message, limit * EVIDENCE_FACTOR), "first_message": one.first_message}
        | (_evidence(one, limit) if number < len(transcript.attempts) else {})  # the last one's is the episode's
        for number, one in enumerate(transcript.attempts, 1)
    ]
    return {"messages": messages, "attempts": attempts, **_evidence(transcript, limit)}


def _evidence(work: Transcript | AttemptText, limit: int) -> dict[str, Any]:
    return {
        "diff": clip(work.diff, limit * EVIDENCE_FACTOR),
        "failed_tests": work.failed_tests,
        "test_output": clip(work.test_output, limit * EVIDENCE_FACTOR),
    }
