"""From a request to the simulated model's answer. The history in the request is the only state."""

import hashlib
import itertools
import re
from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from harness.config import MockProfile
from harness.mock.agent_tools import AgentTools
from harness.mock.encoders import CHARS_A_TOKEN, Answer, Json, pieces
from harness.mock.process import model_name
from harness.mock.script import GIVE_UP, NOT_MY_TASK, Model, Situation
from harness.mock.step import Step
from harness.mock.translation import SIDE_REPLY, dropped_turns, translated
from harness.mock.writer import simulated_issue
from harness.suite import Task

DEFAULT_PROSE_TOKENS = 200
MAX_PROSE_TOKENS = 20_000
# Words of the harness's own prompts, by which the model knows a follow-up, and one that tells a symptom.
_FOLLOW_UP, _SYMPTOM = "it still does not work", "This check of mine fails"
_PROSE = "This text comes from a simulated model, which streams it one token at a time. "


class BadRequest(Exception):
    """Answered with this HTTP status, and an error event as the body."""

    def __init__(self, status: int, code: str, message: str, **more: str) -> None:
        self.status = status
        self.event = {
            "type": "error",
            "error": {"type": "invalid_request_error", "code": code, "message": message, **more},
        }


class Responder:
    def __init__(self, profiles: Mapping[str, MockProfile], tasks: Sequence[Task], seed: int) -> None:
        self.profiles = {model_name(name): profile for name, profile in profiles.items()}
        self._models = {task.name: Model(task) for task in tasks}
        self._by_instruction = sorted(((task.instruction, task.name) for task in tasks), key=lambda pair: -len(pair[0]))
        self._conversations = (f"{seed}/{number}/" for number in itertools.count())

    def answer(self, body: Json, seed_header: str | None) -> tuple[Answer, MockProfile]:
        model = str(body.get("model"))
        model = model if model in self.profiles else model_name(model)
        if model not in self.profiles:
            raise BadRequest(404, "model_not_found", f"No such model. This server has {', '.join(self.profiles)}.")
        history = body.get("messages") or body.get("input") or []
        history = [{"role": "user", "content": history}] if isinstance(history, str) else history
        limit = next(filter(None, map(body.get, ("max_tokens", "max_completion_tokens", "max_output_tokens"))), None)
        seed = self._seed(history, seed_header)
        if body.get("tools"):
            task = self._task(history, seed_header)
            script, start = self._script(task, self.profiles[model], seed, history, body["tools"])
            script, turn = [*script, GIVE_UP], _turns_in(history[start:])
            if not (tools := AgentTools(body["tools"], _first_request(history))).are_builtin:
                script = translated(script, tools, task.files if task else ())
                turn += dropped_turns(_user_text(history[start:]), tools)
            step = _cut_to_limit(script[min(turn, len(script) - 1)], limit)
        elif seed_header:  # in an episode, so an agent wants a title or a summary
            step = _cut_to_limit(SIDE_REPLY, limit)
        elif issue := simulated_issue(_first_request(history)):
            step = _cut_to_limit(Step(issue), limit)
        else:
            tokens = min(limit or DEFAULT_PROSE_TOKENS, MAX_PROSE_TOKENS)
            text = "".join(itertools.islice(itertools.cycle(_PROSE), tokens * CHARS_A_TOKEN))
            step = Step(text, ending="length" if tokens == limit else "normal")
        tier = body.get("speed") or body.get("service_tier")
        size = len(orjson.dumps([history, body.get("system"), body.get("tools")]))
        return Answer(step, f"{seed}_{_turns_in(history)}", model, size // CHARS_A_TOKEN, tier), self.profiles[model]

    @staticmethod
    def _script(
        task: Model | None, profile: MockProfile, seed: str, history: list[Json], tools: list[Json]
    ) -> tuple[list[Step], int]:
        """The steps of the attempt that is under way, and where in the history it began."""
        if task is None:
            return [NOT_MY_TASK], 0
        said = {at: _text(item.get("content")) for at, item in enumerate(history) if item.get("role") == "user"}
        follow_ups = [at for at, text in said.items() if _FOLLOW_UP in text.replace(task.instruction, "")]
        situation = _situation(task, history, tools)
        if not follow_ups:
            return task.script(profile, seed, situation), 0
        is_nudge = _SYMPTOM not in said[follow_ups[-1]]
        return task.follow_up_script(profile, seed, len(follow_ups), is_nudge, situation == "alone"), follow_ups[-1]

    def _seed(self, history: list[Json], header: str | None) -> str:
        if not header and (found := re.search(r"call_([0-9a-f]{12})_", repr(history))):
            return found[1]
        return hashlib.sha256((header or next(self._conversations)).encode()).hexdigest()[:12]

    def _task(self, history: list[Json], header: str | None) -> Model | None:
        if header and (name := bytes.fromhex(header.rpartition("/")[2]).decode()) in self._models:
            return self._models[name]
        asked = _user_text(history)
        return next((self._models[name] for instruction, name in self._by_instruction if instruction in asked), None)


def _situation(task: Model, history: list[Json], tools: list[Json]) -> Situation:
    if any(tool.get("function", tool).get("name") == "delegate" for tool in tools):
        report = re.search(r"The helper stopped \((\w+)\)", repr(history))
        return "helper_failed" if report and report[1] != "done" else "has_helper"
    return "takes_over" if "Another model started" in _first_request(history).replace(task.instruction, "") else "alone"


def _user_text(history: list[Json]) -> str:
    return "\n".join(_text(message.get("content")) for message in history if message.get("role") == "user")


def _first_request(history: list[Json]) -> str:
    return next((_text(item.get("content")) for item in history if item.get("role") == "user"), "")


def _turns_in(history: list[Json]) -> int:
    return sum(by_model for by_model, _ in itertools.groupby(history, _is_by_model))


def _is_by_model(item: Json) -> bool:
    return item.get("role") == "assistant" or item.get("type") in ("function_call", "reasoning")


def _text(content: Any) -> str:
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or ())


def _cut_to_limit(step: Step, limit: int | None) -> Step:
    if limit is None or Answer(step, "", "", 0, None).output_tokens <= limit:
        return step
    text, calls = step.text[: limit * CHARS_A_TOKEN], []
    room = limit - len(pieces(text))
    for name, arguments in step.calls:
        if room > 0:
            calls.append((name, arguments[: (room - 1) * CHARS_A_TOKEN]))
        room -= 1 + len(pieces(arguments))
    return Step(text, tuple(calls), "length")
