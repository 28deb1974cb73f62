from .plan import pending


class Executor:
    def __init__(self, record):
        self._record = record

    def advance(self, workflow, run):
        """Go as far as the run can."""
        for unit in pending(workflow, run):
            if unit.step.approval and unit.step.name not in run.approved:
                self._record(run.id, "paused", step=unit.step.name)
                return
            if not self._perform(run, unit):
                self._record(run.id, "ended", status="failed", error=run.failures[unit.name][-1])
                return
        self._record(run.id, "ended", status="completed", error=None)

    def _perform(self, run, unit):
        while len(run.failures.get(unit.name, ())) < unit.step.attempts:
            self._record(run.id, "attempting", unit=unit.name)
            try:
                result = unit.step.action(unit.call(run))
            except Exception as error:
                self._record(run.id, "errored", unit=unit.name, error=str(error))
            else:
                self._record(run.id, "succeeded", unit=unit.name, result=result)
                return True
        return False
