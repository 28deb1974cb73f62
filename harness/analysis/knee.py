"""The knee of a load test: the load at which requests start to queue, or to fail."""

from collections.abc import Sequence
from itertools import groupby, takewhile
from statistics import median
from typing import Literal, NamedTuple

from pydantic import BaseModel

from harness.formatting import count, duration, labelled, roughly
from harness.records import LoadLevel

LEAST_GROWTH = 2
LEAST_GROWTH_SECONDS = 0.1
LEAST_MORE_ERRORS = 0.25


class Knee(BaseModel):
    """It lies between two of the levels that were measured."""

    above_users: int
    at_users: int
    sign: Literal["ttft", "errors"]


class Curve(BaseModel):
    """The levels of one configuration and one prompt."""

    config: str
    prompt_tokens: int
    knee: Knee | None
    text: str


class _Step(NamedTuple):
    users: int
    requests: int
    errors: int
    ttft: float | None
    """The median."""
    least_ttft: float | None
    """The same without the harness's own lag, which is no sign of a queue at the server."""

    @classmethod
    def of(cls, load: LoadLevel) -> "_Step":
        timed = [(turn.ttft_seconds, turn.lag_seconds or 0) for turn in load.turns if turn.ttft_seconds is not None]
        return cls(
            load.concurrency,
            len(load.turns) + len(load.errors),
            len(load.errors),
            median(ttft for ttft, _ in timed) if timed else None,
            median(ttft - lag for ttft, lag in timed) if timed else None,
        )


def curve_title(label: str, prompt_tokens: int) -> str:
    return f"{label}, {prompt_tokens:,}-token prompt"


def curves_of(loads: Sequence[LoadLevel]) -> list[Curve]:
    ordered = sorted(loads, key=lambda load: (load.config, load.prompt_tokens, load.concurrency))
    return [_curve(list(own)) for _, own in groupby(ordered, lambda load: (load.config, load.prompt_tokens))]


def _curve(loads: Sequence[LoadLevel]) -> Curve:
    steps, load = [_Step.of(load) for load in loads], loads[0]
    first = steps[0]
    # Only trouble that lasts up to the highest load is a knee. One slow level among good ones is chance.
    beyond = list(takewhile(lambda step: _fails(step, first) or _queues(step.least_ttft, first), reversed(steps[1:])))
    knee = None
    if beyond:
        sign: Literal["ttft", "errors"] = "ttft" if _queues(beyond[-1].least_ttft, first) else "errors"
        knee = Knee(above_users=steps[-len(beyond) - 1].users, at_users=beyond[-1].users, sign=sign)
        found = " ".join(_at(step, first) for step in dict.fromkeys([beyond[-1], beyond[0]]))
        text = f"the knee is between {knee.above_users} and {knee.at_users} users. {found}"
    else:
        text = _without_a_knee(steps)
    title = curve_title(labelled(load.config, load.simulated), load.prompt_tokens)
    return Curve(config=load.config, prompt_tokens=load.prompt_tokens, knee=knee, text=f"{title}: {text}")


def _queues(ttft: float | None, first: _Step) -> bool:
    if ttft is None or not first.ttft:
        return False
    return ttft >= max(LEAST_GROWTH * first.ttft, first.ttft + LEAST_GROWTH_SECONDS)


def _fails(step: _Step, first: _Step) -> bool:
    return step.errors > 1 and step.errors / step.requests - first.errors / max(first.requests, 1) >= LEAST_MORE_ERRORS


def _at(step: _Step, first: _Step) -> str:
    signs = []
    if step.ttft and first.ttft and _queues(step.least_ttft, first):
        growth = f"{roughly(step.ttft / first.ttft):,g} times as long as with {first.users}"
        signs.append(f"the first token takes {duration(step.ttft)}, {growth}")
    if _fails(step, first):
        signs.append(f"{step.errors:,} of {step.requests:,} requests failed")
    return f"With {step.users}, {', and '.join(signs)}."


def _without_a_knee(steps: Sequence[_Step]) -> str:
    first, last = steps[0], steps[-1]
    if len(steps) < 2:
        return "one level cannot show a knee. Give --concurrency several."
    if first.ttft is None or last.ttft is None:
        return "too few requests were answered to look for a knee."
    seen = f"The first token takes {duration(first.ttft)} with {count(first.users, 'user')}"
    seen += f" and {duration(last.ttft)} with {last.users}."
    if _queues(last.ttft, first):
        return f"the harness's own lag hides whether there is a knee. {seen}"
    return f"no knee up to {last.users} users. {seen}"
