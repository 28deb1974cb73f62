"""Writing the reports of a run that was just made, of stored runs, or of imported results."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.analysis import Summary
from harness.api.history import digest_of
from harness.api.ranking import check_without, rank_runs, tabulate_runs
from harness.api.sharing import SharedRun
from harness.importers import ImportOptions, import_results
from harness.report import write_reports
from harness.store import Run, new_folder, open_run
from harness.store.merge import distinct, write_merged


def report_new_run(folder: Path, transcripts: bool) -> Summary:
    run = _open(folder, transcripts)
    ranking = rank_runs([run])
    if transcripts and not run.info.imported_from:  # a shared run may have lost a model's name
        digest_of(run, ranking.episodes and ranking.episodes.as_recorded)  # saves `history` from reading them again
    write_reports(ranking, folder, [run], transcripts)
    return ranking.summary


def report_stored_runs(
    folders: Sequence[Path], out: Path | None, user: Mapping[str, str], transcripts: bool, without: Sequence[str] = ()
) -> tuple[Summary, Path]:
    """Returns the summary, and the folder that the reports went to. Several runs are merged there into one."""
    runs = distinct([_open(folder, transcripts) for folder in folders])
    first = runs[0]
    first.config.user.with_values(user, "--set")  # a mistyped key is refused before anything is written
    if without:
        check_without(without, tabulate_runs(runs).names)
    out = out or (first.folder if len(runs) == 1 else new_folder())
    # A lone shard is merged too, so that a job whose other shards are missing still has a run to gate.
    if len(runs) > 1 or (first.info.missing_shards and out.resolve() != first.folder.resolve()):
        runs = [write_merged(runs, out, transcripts)]
    ranking = rank_runs(runs, user, without=without)
    write_reports(ranking, out, runs, transcripts)
    return ranking.summary, out


def _open(folder: Path, transcripts: bool) -> Run:
    run = open_run(folder)
    return run if transcripts else SharedRun.of(run)


def import_and_report(sources: Sequence[Path], out: Path, options: ImportOptions) -> Summary:
    import_results(sources, out, options)
    return report_new_run(out, transcripts=True)
