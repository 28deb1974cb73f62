"""Tasks from a published set. Each draft is verified, and kept only if it passes."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from harness.errors import UsageError
from harness.sandbox import on_every_core, open_sandbox
from harness.suite import load_task
from harness.taskgen import exercism, humaneval
from harness.taskgen.staging import ALREADY_THERE, Candidate, Draft, staging_folder, write_files
from harness.text import excerpt
from harness.verify import check_task


def import_tasks(source: Path, out: Path, limit: int | None, sandbox_choice: str) -> Iterator[Candidate]:
    drafts = list(exercism.read_drafts(source) if source.is_dir() else humaneval.read_drafts(source))
    sandbox = open_sandbox(sandbox_choice, [out, source])

    def try_draft(draft: Draft) -> Candidate:
        if draft.problem:
            return Candidate(draft.source, reason="is not complete", detail=draft.problem)
        if (out / draft.name).exists():
            return Candidate(draft.source, reason=ALREADY_THERE)
        write_files(staging / draft.name, draft.files)
        try:
            problem = check_task(load_task(staging / draft.name), sandbox).problem
        except UsageError as error:
            problem = str(error).partition(": ")[2]
        if problem:
            return Candidate(draft.source, reason="does not verify", detail=excerpt(problem.partition(". ")[0]))
        return Candidate(draft.source, draft.name)

    written = 0
    with staging_folder(out) as staging, closing(on_every_core(try_draft, drafts, sandbox)) as candidates:
        for draft, candidate in candidates:
            if candidate.task:
                (staging / draft.name).rename(out / draft.name)
                written += 1
            yield candidate
            if written == limit:
                return
