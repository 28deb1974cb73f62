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

    def call(self, run, suffix=""):
        return Call(f"{run.id}:{self.name}{suffix}", deepcopy(self.data), deepcopy(self.item))

    def thing(self, run):
        return self.step.shares(self.call(run)) if self.step.shares else None


def pending(workflow, run):
    """The units without a result. The caller records each one's result before it asks for the next."""
    return (unit for unit in _walk(workflow, run) if unit.name not in run.results)


def effects(workflow, run):
    """The units that took effect or may have, in the order they ran."""
    units = []
    for unit in _walk(workflow, run):
        if unit.name in run.results or run.unsettled.get(unit.name):
            units.append(unit)
        if unit.name not in run.results:
            break
    return units


def _walk(workflow, run):
    data = deepcopy(run.input)
    for step in workflow.steps:
        if step.when and not step.when(deepcopy(data)):
            continue
        if step.each:
            items = [(f"{step.name}.{i}", item) for i, item in enumerate(data.get(step.each, ()))]
        else:
            items = [(step.name, None)]
        for name, item in items:
            yield Unit(name, step, dict(data), item)
            data.update(run.results[name] or {})
