"""Walks a workflow against the results a run has so far."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from .definition import Call, Step


@dataclass(frozen=True)
class Unit:
    """One call of an action: a step, or one item of an `each` step."""

    name: str
    step: Step
    data: dict
    item: Any

    def call(self, run):
        return Call(f"{run.id}:{self.name}", deepcopy(self.data), deepcopy(self.item))


def pending(workflow, run):
    """The units without a result. The caller records each one's result before it asks for the next."""
    data = deepcopy(run.input)
    for step in workflow.steps:
        if step.when and not step.when(deepcopy(data)):
            continue
        if step.each:
            items = [(f"{step.name}.{i}", item) for i, item in enumerate(data.get(step.each, ()))]
        else:
            items = [(step.name, None)]
        for name, item in items:
            if name not in run.results:
                yield Unit(name, step, data, item)
            data.update(run.results[name] or {})
