"""The same load on GuideLLM, as single turns of text on Chat Completions."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.job import Job, Measured


def main(job: Job) -> None:
    requests = job.episodes * job.turns
    backend = {"kind": "openai_http", "target": job.url, "model": job.model.replace(f"turns={job.turns}", "turns=1")}
    with tempfile.TemporaryDirectory() as folder:
        prompts, report = Path(folder, "prompts.txt"), Path(folder, "report.json")
        prompts.write_text("Go.\n" * requests)
        options = {
            "--backend": {**backend, "validate_backend": False},
            "--profile": {"kind": "concurrent", "streams": job.concurrency},
            "--constraint": {"kind": "max_requests", "count": requests},
            "--data": {"kind": "text_file", "path": str(prompts)},
            "--output": {"kind": "json", "path": str(report)},
        }
        arguments = [word for option, value in options.items() for word in (option, json.dumps(value))]
        subprocess.run(
            [Path(sys.executable).with_name("guidellm"), "run", "--disable-console", *arguments],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        done = json.loads(report.read_text())["benchmarks"][0]["requests"]["successful"]
    turns = [
        (one["response_id"], one["time_to_first_token_ms"] / 1000, 1000 / one["inter_token_latency_ms"]) for one in done
    ]
    Measured(turns=list(turns)).report()


if __name__ == "__main__":
    main(Job.from_arguments())
