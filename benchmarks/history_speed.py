"""How long `history` takes on a year of nights, beside ranking one night.

    uv run python benchmarks/history_speed.py RUN_DIR

Each night is that run, under another date.
"""

import os
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from harness.api.history import digest_of, read_history
from harness.api.ranking import tabulate_runs
from harness.report.history import write_history
from harness.store import open_run


def main() -> None:
    source = open_run(Path(sys.argv[1]).resolve())
    start = time.perf_counter()
    evidence = tabulate_runs([source])
    one = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as scratch:
        for night in range(365):
            (folder := Path(scratch, str(night))).mkdir()
            info = source.info.model_copy(update={"started_at": source.info.started_at + timedelta(days=night)})
            (folder / "run.json").write_text(info.model_dump_json(), encoding="utf-8")
            os.symlink(source.folder / "episodes.jsonl", folder / "episodes.jsonl")
            digest_of(open_run(folder), evidence)  # as `run` does
        start = time.perf_counter()
        write_history(read_history(Path(scratch), {}), Path(scratch))
        year = time.perf_counter() - start
    print(
        f"{len(evidence.rows):,} episodes a night. Reading one: {one:.2f} s. A year: {year:.1f} s ({year / one:.0f}x)."
    )


if __name__ == "__main__":
    main()
