from copy import deepcopy

from .plan import effects, pending


class Executor:
    def __init__(self, record, claimed):
        self._record = record
        self._claimed = claimed

    def advance(self, workflow, run):
        """Go as far as the run can."""
        for unit in pending(workflow, run):
            if unit.step.approval and unit.step.name not in run.approved:
                self._record(run.id, "paused", step=unit.step.name)
                return
            if not self._perform(run, unit):
                self._record(run.id, "aborted", outcome="failed", error=run.failures[unit.name][-1])
                return
        self._record(run.id, "ended", status="completed", error=None)

    def roll_back(self, workflow, run):
        for unit in reversed(effects(workflow, run)):
            if unit.name not in run.undone and not self._undo(run, unit):
                self._record(run.id, "stuck")
                return
        self._record(run.id, "ended", status=run.outcome, error=run.error)

    def _undo(self, run, unit):
        if not unit.step.compensate or self._claimed(unit.thing(run), besides=(run.id, unit.name)):
            self._record(run.id, "undone", unit=unit.name)
            return True
        while run.undo_failures < unit.step.attempts:
            try:
                unit.step.compensate(unit.call(run, ":undo"), deepcopy(run.results.get(unit.name)))
            except Exception as error:
                self._record(run.id, "undo_errored", unit=unit.name, error=str(error))
            else:
                self._record(run.id, "undone", unit=unit.name)
                return True
        return False

    def _perform(self, run, unit):
        while len(run.failures.get(unit.name, ())) < unit.step.attempts:
            self._record(run.id, "attempting", unit=unit.name, thing=unit.thing(run))
            try:
                result = unit.step.action(unit.call(run))
            except Exception as error:
                self._record(run.id, "errored", unit=unit.name, error=str(error))
            else:
                self._record(run.id, "succeeded", unit=unit.name, result=result)
                return True
        return False
