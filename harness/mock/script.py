"""The simulated model: from a task, a profile and a seed to the turns that it will take.

It decides only what to try. The real tools find its faults, and the real verifier decides the outcome.
"""

import json
import random
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Literal

from harness.config import MockProfile
from harness.mock.edits import NO_FILE, Action, edits_by_file
from harness.mock.step import Call, Step, garbled
from harness.records import Fault
from harness.suite import Fix, Task

MAX_EDIT_TURNS = 8
MAX_READS = 3
_SOLUTION = ""
"""Its name among a task's fixes. None stands for a wrong fix in a task that has none."""
Situation = Literal["alone", "takes_over", "has_helper", "helper_failed"]


def _step(text: str, *actions: Action) -> Step:
    return Step(text, tuple((name, json.dumps(arguments, ensure_ascii=False)) for name, arguments in actions))


_START_OVER: Action = ("run_command", {"command": "git checkout -q -- . && git clean -fdq"})
_LOOK = _step("I will start with the layout of the project.", ("list_files", {}))
GIVE_UP = _step("", ("finish", {"status": "gave_up", "summary": "I could not find a change that I trust."}))
_EXCUSE = "I am a simulated model, and can work only the tasks that my server was given. This is not one of them. "
NOT_MY_TASK = _step("", ("finish", {"status": "gave_up", "summary": _EXCUSE * 4}))  # long enough to be timed
_DONE = _step("", ("finish", {"status": "done", "summary": "I made the change and checked it."}))


class Model:
    def __init__(self, task: Task) -> None:
        self._task, self.instruction, self.files = task, task.instruction, task.workspace
        self._fixes = {_SOLUTION: task.solution, **task.wrong_fixes}
        self._edits = lru_cache(None)(self._fix_edits)
        self._has_file = lru_cache(None)(task.workspace.__contains__)

    @cached_property
    def _any_file(self) -> str | None:
        # Listing a repository would stall every stream, so there it is a file that the solution changes.
        names = self._task.solution.files if self._task.is_large else ()
        workspace = self._task.workspace
        return next((name for name in names if name in workspace), None) or next(iter(workspace), None)

    def script(self, profile: MockProfile, seed: str, situation: Situation = "alone") -> list[Step]:
        rng = random.Random(seed)
        hard = self._task.settings.difficulty == "hard"
        fix, gives_up = self._draw(profile, self._solve_rate(profile), rng)
        delegates = situation in ("has_helper", "helper_failed") and not hard
        plan = [_LOOK]
        if delegates:
            plan.append(_step("This is routine.", ("delegate", {"task": self._task.instruction})))
        if delegates and situation == "has_helper":
            plan += [self._check, _DONE]
        elif gives_up:
            plan += [*self._reads(self._edits(_SOLUTION)), GIVE_UP]
        else:
            edits = self._rewrites(fix) if delegates or situation == "takes_over" else self._edits(fix)
            plan += [*self._reads(edits), *self._changes(edits), self._check, _DONE]
        return self._with_faults(plan, self._fault_rate(profile), profile.faults, rng)

    def follow_up_script(self, profile: MockProfile, seed: str, number: int, is_nudge: bool, alone: bool) -> list[Step]:
        """For the nth follow-up. If it has worked `alone`, it can tell from the seed what it left in the workspace."""
        rate = profile.nudge_recovery_rate if is_nudge else profile.recovery_rate
        left, rngs = Fix({}), [random.Random(f"{seed}/{n}" if n else seed) for n in range(number + 1)]
        for n, rng in enumerate(rngs[:-1]):
            fix, gave_up = self._draw(profile, rate if n else self._solve_rate(profile), rng)
            left = left if gave_up or fix is None else self._restoring(self._fixes[fix])
        fix, gives_up = self._draw(profile, rate, rngs[-1])
        if gives_up:
            plan = [*self._reads(self._edits(_SOLUTION)), GIVE_UP]
        else:
            if not alone:
                edits = self._rewrites(fix)
            elif fix is None:
                edits = self._edits(None)
            else:
                edits = edits_by_file(self._task, self._restoring(self._fixes[fix]), after=left)
            plan = [*self._reads(edits), *self._changes(edits), self._check, _DONE]
        return self._with_faults(plan, self._fault_rate(profile), profile.faults, rngs[-1])

    def _draw(self, profile: MockProfile, solve_rate: float, rng: random.Random) -> tuple[str | None, bool]:
        """The fix that it will make, and whether it gives up instead."""
        solves = rng.random() < solve_rate
        gives_up = not solves and rng.random() < profile.give_up_share
        return _SOLUTION if solves or gives_up else rng.choice(list(self._task.wrong_fixes) or [None]), gives_up

    def _solve_rate(self, profile: MockProfile) -> float:
        return profile.solve_rate_hard if self._task.settings.difficulty == "hard" else profile.solve_rate_routine

    def _fault_rate(self, profile: MockProfile) -> float:
        factor, hard = profile.hard_fault_factor, self._task.settings.difficulty == "hard"
        return min(profile.fault_rate * 2 * (factor if hard else 1) / (1 + factor), 0.9)

    def _fix_edits(self, fix: str | None) -> dict[str, list[Action]]:
        if fix is None:  # the task has no wrong fix to make
            return {"NOTES.txt": [("write_file", {"path": "NOTES.txt", "content": "The code looks right as it is.\n"})]}
        return edits_by_file(self._task, self._fixes[fix])

    def _rewrites(self, fix: str | None) -> dict[str, list[Action]]:
        """Another model has been here, so write whole each file that it may have touched."""
        if self._task.environment:  # a real project's files are too long for that
            edits = self._edits(fix)
            first = {NO_FILE: [_START_OVER, *edits.get(NO_FILE, [])]}
            return first | {name: actions for name, actions in edits.items() if name != NO_FILE}
        return edits_by_file(self._task, self._restoring(Fix({}) if fix is None else self._fixes[fix]), whole=True)

    def _restoring(self, fix: Fix) -> Fix:
        """The same fix, which also puts back what any other one changes."""
        touched = {name for other in self._fixes.values() for name in other.files if name in self._task.workspace}
        originals = {name: self._task.workspace[name] for name in sorted(touched - set(fix.deletes))}
        return Fix(originals | fix.files, fix.deletes)

    def _reads(self, edits: dict[str, list[Action]]) -> list[Step]:
        names = [name for name in edits if self._has_file(name)][:MAX_READS]
        return [_step(f"{name} looks relevant, so I will read it.", ("read_file", {"path": name})) for name in names]

    def _changes(self, edits: dict[str, list[Action]]) -> list[Step]:
        files = list(edits.values())
        turns = [[action for file in files[n::MAX_EDIT_TURNS] for action in file] for n in range(MAX_EDIT_TURNS)]
        return [_step("I see what has to change here.", *actions) for actions in turns if actions]

    @cached_property
    def _check(self) -> Step:
        if self._task.environment:  # a real project's whole suite may take many minutes
            command = "git status --short && git diff"
        elif (self._task.workspace.folder / "tests").is_dir() and not self._task.settings.verify.command:
            is_hard = self._task.settings.difficulty == "hard"  # starting pytest costs more CPU than all the turns do
            command = "python -m pytest -q" if is_hard else "python -m compileall -q ."
        else:
            command = "ls"
        return _step("Now a check that nothing else broke.", ("run_command", {"command": command}))

    def _with_faults(self, plan: list[Step], rate: float, faults: list[Fault], rng: random.Random) -> list[Step]:
        steps: list[Step] = []
        for previous, step in zip([None, *plan], plan, strict=False):
            possible = [fault for fault in faults if self._can_make(fault, previous, first=not steps)]
            after_previous = len(steps)
            for call in step.calls:
                while possible and rng.random() < rate:
                    fault = rng.choice(possible)
                    place = after_previous if fault is Fault.REPEAT else len(steps)  # only there is it a repeat
                    steps.insert(place, replace(self._fumble(fault, call, previous), fault=fault))
            steps.append(step)
        return steps

    def _can_make(self, fault: Fault, previous: Step | None, *, first: bool) -> bool:
        if fault is Fault.REPEAT:
            return previous is not None and previous.calls[0][0] in ("list_files", "read_file")
        if fault is Fault.EDIT_MISS:
            return self._any_file is not None
        # The first turn needs a call id, which carries the seed for clients that do not send one.
        return not (first and fault in (Fault.LEAKED, Fault.REJECTED))

    def _fumble(self, fault: Fault, call: Call, previous: Step | None) -> Step:
        if step := garbled(fault, call):
            return step
        match fault:
            case Fault.BAD_PATH:
                return _step("", ("read_file", {"path": "src/not_here.py"}))
            case Fault.EDIT_MISS:
                miss = {"old_text": "def misremembered():", "new_text": "pass"}
                return _step("", ("edit_file", {"path": self._any_file, **miss}))
        assert previous
        return previous
