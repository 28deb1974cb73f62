"""The whole run path: tools, sandbox, verification and the store."""

import tempfile
import time
from pathlib import Path

import harness
from benchmarks.job import Job, Measured
from harness.config import Config
from harness.runner import Progress, execute

TASK = Path(__file__).resolve().parents[2] / "examples/tasks/one-line-bug"
APIS = {"chat/completions": "openai-chat", "messages": "anthropic"}


class CpuClock(Progress):
    started = 0.0

    def stage(self, name: str, total: int) -> None:
        self.started = time.process_time()  # the last stage is the episodes


def settings(job: Job) -> dict[str, dict[str, object]]:
    endpoint = {"api": APIS.get(job.api, "openai-responses"), "model": job.model, "base_url": f"{job.url}/v1"}
    endpoint["transport"] = "websocket" if job.api == "websocket" else "http"
    return {
        "run": {"tasks": [str(TASK)], "trials": job.episodes, "concurrency": job.concurrency},
        "configs.it": dict(endpoint),
    }


def main(job: Job) -> None:
    tables, clock = settings(job), CpuClock()
    with tempfile.TemporaryDirectory() as folder:
        execute(
            Config.model_validate({"run": tables["run"], "configs": {"it": tables["configs.it"]}}),
            Path(),
            Path(folder),
            clock,
        )
        measured, run = Measured(time.process_time() - clock.started), harness.load(folder)
        turns = [turn for episode in run.episodes for turn in episode.turns]
        measured.turns = [(turn.request_id or "", turn.ttft_seconds, turn.tokens_per_second) for turn in turns]
        measured.warnings = [warning for warning in harness.rank(run).warnings if "lagged" in warning]
    measured.report()


if __name__ == "__main__":
    main(Job.from_arguments())
