from .compaction import snapshots
from .errors import InvalidState, UnknownRun
from .executor import Executor
from .journal import Journal
from .locks import check_free
from .state import ACTIVE, UNFINISHED, apply


class Engine:
    def __init__(self, workflows, path):
        self._workflows = {workflow.name: workflow for workflow in workflows}
        self._journal = Journal(path)
        self._executor = Executor(self._record, self._claimed)
        self._load()

    def start(self, workflow, run_id, data=None, resource=None):
        if workflow not in self._workflows:
            raise ValueError(f"unknown workflow {workflow}")
        if run_id in self._runs:
            raise InvalidState(f"{run_id} already exists")
        check_free(self._runs, resource)
        self._record(run_id, "created", workflow=workflow, input=data or {}, resource=resource)
        return self._drive(run_id)

    def approve(self, run_id):
        self._expect(run_id, ("waiting",))
        self._record(run_id, "approved")
        return self._drive(run_id)

    def cancel(self, run_id):
        """For a run that is waiting, or that a crash left running and that has not been recovered."""
        self._expect(run_id, ACTIVE)
        self._record(run_id, "aborted", outcome="cancelled", error=None)
        return self._drive(run_id)

    def retry_rollback(self, run_id):
        self._expect(run_id, ("stuck",))
        self._record(run_id, "unstuck")
        return self._drive(run_id)

    def recover(self):
        for run in list(self._runs.values()):
            if run.status in ("running", "rolling_back"):
                self._drive(run.id)

    def compact(self, drop_finished=False):
        self._journal.replace(snapshots(self._runs, self._kept, drop_finished))
        self._load()

    def status(self, run_id):
        return self._run(run_id).status

    def error(self, run_id):
        return self._run(run_id).error

    def unfinished(self):
        return sorted(run.id for run in self._runs.values() if run.status in UNFINISHED)

    def _drive(self, run_id):
        run = self._run(run_id)
        workflow = self._workflows[run.workflow]
        if run.status == "running":
            self._executor.advance(workflow, run)
        if run.status == "rolling_back":
            self._executor.roll_back(workflow, run)
        return run.status

    def _expect(self, run_id, statuses):
        if self.status(run_id) not in statuses:
            raise InvalidState(f"{run_id} is {self.status(run_id)}")

    def _run(self, run_id):
        if run_id not in self._runs:
            raise UnknownRun(run_id)
        return self._runs[run_id]

    def _record(self, run_id, kind, **fields):
        self._apply(self._journal.append({"type": kind, "run": run_id, **fields}))

    def _load(self):
        self._runs = {}
        self._kept = set()  # things that completed runs have claimed
        for record in self._journal.load():
            self._apply(record)

    def _apply(self, record):
        if record["type"] == "kept":
            self._kept.update(record["things"])
            return
        apply(self._runs, record)
        if record.get("status") == "completed":
            self._kept.update(self._runs[record["run"]].claims().values())

    def _claimed(self, thing, besides):
        return thing in self._kept or any(
            held == thing and (run.id, unit) != besides
            for run in self._runs.values()
            for unit, held in run.claims().items()
        )
