"""The same conversation on Inspect AI, streaming, with one unsandboxed tool and no scorer."""

import os
import tempfile
import time
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import ToolDef

from benchmarks.job import Job, Measured


def evaluate(job: Job, episodes: int, folder: str) -> Any:
    async def write_file(path: str, content: str) -> str:
        Path(folder, path).write_text(content)
        return f"Wrote {path}."

    tool = ToolDef(write_file, "write_file", "Write a file.", {"path": "Where.", "content": "What."})
    task = inspect_ai.Task(dataset=[Sample(input="Go.") for _ in range(episodes)], solver=[use_tools(tool), generate()])
    [log] = inspect_ai.eval(
        task,
        model=f"openai-api/reference/{job.model}",
        model_base_url=f"{job.url}/v1",
        model_args={"stream": True},
        max_connections=job.concurrency,
        display="none",
        log_dir=folder,
    )
    return log


def main(job: Job) -> None:
    os.environ["REFERENCE_API_KEY"] = "unused"
    with tempfile.TemporaryDirectory() as folder:
        evaluate(job, 1, folder)
        started = time.process_time()
        log = evaluate(job, job.episodes, folder)
        measured = Measured(time.process_time() - started)
        measured.turns = [
            ("", None, None) for sample in log.samples for message in sample.messages if message.role == "assistant"
        ]
    measured.report()


if __name__ == "__main__":
    main(Job.from_arguments())
