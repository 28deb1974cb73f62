"""A run from start to end: check, resume, measure."""

import asyncio
import platform
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from harness.agent import agent_hash
from harness.combine import differences
from harness.config import Config
from harness.errors import UsageError
from harness.records import Outcome, RunInfo
from harness.runner.connect import connected, read_secrets, run_to_end
from harness.runner.events import Events
from harness.runner.plan import blocks
from harness.runner.preflight import check_budget, expected_tests, sandbox_for
from harness.runner.schedule import Scheduler
from harness.store import RunWriter, open_run
from harness.suite import Task, load_suite


@dataclass
class Stored:
    finished: set[tuple[str, str, int]] = field(default_factory=set)
    spent_usd: float = 0


def execute(config: Config, base: Path, out: Path, events: Events) -> None:
    """Measure whatever `out` does not hold yet. Paths in the config are relative to `base`."""
    secrets = read_secrets(config)
    check_budget(config)
    tasks = load_suite(config.run.tasks, base, config.run.select)
    sandbox = sandbox_for(config, base, tasks, [out])
    info = _describe(config, tasks, sandbox.name)
    with closing(RunWriter(out)) as writer:
        stored = _resume(out, info)
        pending = list(blocks(config, tasks, stored.finished))
        if not pending:
            events.notice(f"Nothing to run: {out} was measured on {info.started_at:%Y-%m-%d at %H:%M} UTC.")
            writer.begin(info.model_copy(update={"sandbox": open_run(out).info.sandbox}))
            return
        if stored.finished:
            events.notice(f"Resuming {out}, which has {len(stored.finished):,} finished episodes.")
        wanted = {task.name for block in pending for _, task, _ in block}
        expected = expected_tests([task for task in tasks if task.name in wanted], sandbox, events)
        writer.begin(info)

        async def measure() -> None:
            # Every episode may be waiting in a thread for a core at once.
            asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * config.run.concurrency + 2))
            async with connected(config, secrets, tasks) as endpoints:
                events.stage("Running episodes", sum(map(len, pending)))
                await Scheduler(config, endpoints, expected, sandbox, writer, events, stored.spent_usd).run(pending)

        run_to_end(measure())


def _describe(config: Config, tasks: list[Task], sandbox: str) -> RunInfo:
    versions = {name: version(name) for name in ("breakeven", "openai", "anthropic", "genai-prices", "pytest")}
    try:
        return RunInfo(
            started_at=datetime.now(UTC),
            config=config.model_dump(mode="json"),
            tasks={task.name: task.info for task in tasks},
            agent_hash=agent_hash(),
            versions={**versions, "python": platform.python_version()},
            sandbox=sandbox,
        )
    except OSError as error:
        raise UsageError(f"{error.filename}: cannot be read ({error.strerror}). Check its permissions.") from None


def _resume(out: Path, info: RunInfo) -> Stored:
    stored = Stored()
    if not (out / "run.json").exists():
        return stored
    if (run := open_run(out)).info.imported_from:
        raise UsageError(f"{out}: holds imported results. Choose another --out; `report` can judge both together.")
    for episode in run.lines():
        stored.spent_usd += episode.spent_usd or 0
        (stored.finished.discard if episode.outcome is Outcome.ERROR else stored.finished.add)(episode.key)
    # Only what has results is bound: a mistyped model that gave nothing but errors may be corrected.
    configs, tasks = {name for name, _, _ in stored.finished}, {name for _, name, _ in stored.finished}
    if changed := list(differences(run.info, info, configs & run.config.configs.keys(), tasks & run.info.tasks.keys())):
        raise UsageError(
            f"{out} holds a run with other settings: {'; '.join(changed[:10])}. Undo that, or choose another --out."
        )
    if stored.finished:
        info.started_at = run.info.started_at
        info.sandbox = "none" if run.info.sandbox == "none" else info.sandbox  # the weakest that any episode had
    return stored
