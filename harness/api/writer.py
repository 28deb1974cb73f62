"""Having one of the user's models write the instructions of mined tasks, within a budget."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from harness.config import Config, load_config
from harness.endpoints import Endpoint, EndpointError, Session, Stop
from harness.errors import BudgetSpent, UsageError, suggest
from harness.records import Request, Turn
from harness.runner.budget import RunBudget, check_prices
from harness.runner.endpoints import connected, read_secrets, run_to_end
from harness.suite import load_task
from harness.taskgen.git import Repository
from harness.taskgen.instructions import Review, read_diff, review
from harness.taskgen.instructions.files import MESSAGE, mined_commit, needs_writing, save_issue, saved_message
from harness.taskgen.instructions.writer import SYSTEM, first_request, second_request
from harness.text import excerpt, well_formed

DEFAULT_BUDGET_TOKENS = 1_000_000
MAX_FAILURES_IN_A_ROW = 3


@dataclass
class Writing:
    """What a writer has done so far."""

    simulated: bool
    wanted: int = 0
    written: dict[str, Review] = field(default_factory=dict)
    requests: list[Request] = field(default_factory=list)
    """Those that may have been billed."""
    stopped: str = ""


class NoIssue(Exception):
    """The model answered, but with nothing that can be kept."""


class Writer:
    def __init__(self, path: Path, name: str) -> None:
        """Checks the name, the key and the price, so that a mistake shows before any mining."""
        whole = load_config(path)
        if name not in whole.endpoints:
            hint = suggest(name, whole.endpoints)
            raise UsageError(f"--writer {name}: {path} has no such configuration with a model of its own. {hint}")
        config = whole.model_copy(update={"configs": {name: whole.configs[name]}}).with_run(max_run_seconds=None)
        self._has_own_budget = bool(config.run.budget_usd or config.run.budget_tokens)
        self._config: Config = config if self._has_own_budget else config.with_run(budget_tokens=DEFAULT_BUDGET_TOKENS)
        self.name, self._secrets = name, read_secrets(config)
        check_prices(config)
        self._budget = RunBudget(self._config)
        self.writing = Writing(config.is_simulated(name))

    def write(self, repo: Path, out: Path, on_task: Callable[[str, Review | str], None]) -> None:
        """Writes what `out` lacks, and saves each as it arrives. `on_task` gets its review, or why there is none."""
        folders = sorted(path.parent for path in out.glob(f"*/{MESSAGE}"))
        wanted = [folder for folder in folders if needs_writing(folder, self.writing.simulated)]
        self.writing.wanted = len(wanted)
        if wanted:
            run_to_end(self._write_all(repo, wanted, on_task))

    async def _write_all(self, repo: Path, folders: list[Path], on_task: Callable[[str, Review | str], None]) -> None:
        # One request at a time, so that the budget is passed by at most one.
        failures = 0
        async with connected(self._config, self._secrets, []) as endpoints:
            endpoint = endpoints[self.name]
            for folder in folders:
                try:
                    on_task(folder.name, await self._write(endpoint, repo, folder))
                    failures = 0
                except UsageError as error:
                    on_task(folder.name, str(error))
                except BudgetSpent as error:
                    self.writing.stopped = str(error)
                    return
                except (EndpointError, NoIssue) as error:
                    on_task(folder.name, str(error))
                    failures += 1
                    is_permanent = isinstance(error, EndpointError) and endpoint.is_permanent(error)
                    if is_permanent or failures == MAX_FAILURES_IN_A_ROW:
                        self.writing.stopped = f"Stopped, as `{self.name}` keeps failing."
                        return

    async def _write(self, endpoint: Endpoint, repo: Path, folder: Path) -> Review:
        diff = read_diff(Repository(load_task(folder).local_repository or repo), mined_commit(folder))
        session = self._session(endpoint)
        try:
            issue = await self._ask(session, first_request(saved_message(folder), diff))
            if (found := review(issue, diff)).findings:
                # If this fails, the first draft has been paid for, and is kept with its tags.
                with suppress(BudgetSpent, EndpointError, NoIssue):
                    issue = await self._ask(session, second_request(found))
                    found = review(issue, diff)
        finally:
            await session.close()
        if not needs_writing(folder, simulated=False):
            raise NoIssue("instruction.md was edited meanwhile")
        save_issue(folder, issue, found, None if self.writing.simulated else endpoint.config.model)
        self.writing.written[folder.name] = found
        return found

    def _session(self, endpoint: Endpoint) -> Session:
        session = endpoint.session([], SYSTEM)
        self._budget.watch(session, self.name)
        charge = session.on_request

        def on_request(request: Request) -> None:
            charge(request)
            if isinstance(request, Turn) or request.input_tokens or request.guessed_usage:
                self.writing.requests.append(request)

        session.on_request = on_request
        return session

    async def _ask(self, session: Session, request: str) -> str:
        # The default budget makes do with guesses where a server reports no usage. The user's own does not.
        if self._has_own_budget and (reason := self._budget.reason_to_stop()):
            raise BudgetSpent(reason)
        session.conversation.add_user(request)
        reply = await session.complete(self._config.run.max_episode_seconds)
        self.writing.simulated |= reply.simulated
        if reply.stop is Stop.LENGTH:
            raise NoIssue("the answer was cut off. Raise `max_output_tokens`")
        issue = well_formed(reply.text).replace("\r", "").replace("\0", "").strip()
        if reply.stop is not Stop.END or not issue:
            raise NoIssue(excerpt(reply.rejection) or "the model gave no whole answer")
        return issue
