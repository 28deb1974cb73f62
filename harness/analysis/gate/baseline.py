"""Whether a baseline can say anything about a run, and how the two differ."""

from collections import Counter
from collections.abc import Iterator

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.gate.significance import Check, Status
from harness.analysis.statistics import MIN_TASKS
from harness.config.diff import changed_limits, changed_settings
from harness.formatting import count, listed

LEAST_OVERLAP = 0.5
OVERLAP_RULE = "the baseline shares enough tasks"
_MEASURED = [
    *("config", "task", "outcome", "wait_seconds", "failed_attempts", "turns", "calls"),
    *("streamed_tokens", "stream_seconds", "tallies"),
]


def baseline_checks(baseline: EpisodeTable, run: EpisodeTable, names: list[str]) -> Iterator[Check]:
    """A check for each reason why comparing the two shows less than it seems to."""
    if _is_copy(run, baseline):
        reason = "Both hold the same episodes, so comparing them shows nothing. Run again, into a new --out."
        yield Check(rule="the baseline is another run", status="inconclusive", reason=reason)
    changed = set(changed_tasks(run, baseline))
    for name in names:
        now, before = (set(side.rows.task[side.rows.config == name]) for side in (run, baseline))
        shared = len((now & before) - changed)
        # A part of the suite that was picked on purpose, such as the smoke tasks, can be held against the whole.
        is_picked = run.config.run.select != baseline.config.run.select and shared >= MIN_TASKS
        tasks = len(now) if is_picked else max(len(now), len(before))
        if (run.sampling or baseline.sampling) and shared >= MIN_TASKS:  # and so can the part that a run drew
            tasks = min(len(now), len(before))
        if now and before and shared < tasks:
            status: Status = "inconclusive" if shared < LEAST_OVERLAP * tasks else "pass"
            reason = f"Only {shared} of {count(tasks, 'task')} can be compared with it. Pin a new baseline."
            yield Check(config=name, rule=OVERLAP_RULE, status=status, reason=reason, value=shared, tasks=tasks)


def _is_copy(run: EpisodeTable, baseline: EpisodeTable) -> bool:
    """Also where one of the two has since been resumed, extended, redone or merged, or one file was imported twice."""
    same_start = run.info.started_at == baseline.info.started_at
    same_end = run.measured_at is not None and run.measured_at == baseline.measured_at
    if not (same_start or same_end or (run.info.imported_from and baseline.info.imported_from)):
        return False
    redone = [*run.info.redone, *baseline.info.redone]
    now, before = _finished(run, redone), _finished(baseline, redone)
    return bool(now and before) and (now <= before or before <= now)


def _finished(episodes: EpisodeTable, except_tasks: list[str]) -> Counter[tuple[object, ...]]:
    rows = episodes.rows[(episodes.rows.outcome != "error") & ~episodes.rows.task.isin(except_tasks)]
    return Counter(rows[_MEASURED].fillna({"wait_seconds": -1}).itertuples(index=False, name=None))


def changed_tasks(run: EpisodeTable, baseline: EpisodeTable) -> list[str]:
    before = baseline.info.tasks
    return [name for name, task in run.info.tasks.items() if name in before and before[name].hash != task.hash]


def about_baseline(run: EpisodeTable, baseline: EpisodeTable, names: list[str]) -> Iterator[str]:
    yield f"The baseline began on {baseline.info.started_at:%Y-%m-%d}."
    for name in names:
        now, before = (set(side.rows.agent_version[side.rows.config == name].dropna()) for side in (run, baseline))
        if now and before and now != before:
            yield f"The agent of `{name}` was version {listed(sorted(before))} and is now {listed(sorted(now))}."
    if run.as_recorded.most_follow_ups != baseline.as_recorded.most_follow_ups:
        most = count(min(run.most_follow_ups, baseline.most_follow_ups), "follow-up")
        yield f"The two runs allowed different numbers of follow-ups, so they are compared on at most {most}."
    if changed := changed_tasks(run, baseline):
        yield f"Left out, as changed since the baseline: {count(len(changed), 'task')}, such as {listed(changed[:3])}."
    if unshared := set(run.rows.task) ^ set(baseline.rows.task):
        yield f"Left out, as only one of the two runs has them: {count(len(unshared), 'task')}."
    shared = baseline.config.configs.keys() & run.config.configs.keys() & set(names)
    for change in (
        *changed_limits(baseline.config, run.config),
        *changed_settings(baseline.config, run.config, shared),
    ):
        yield f"Since the baseline, {change}."
    if shared and baseline.info.agent_hash != run.info.agent_hash:
        yield "Since the baseline, breakeven's system prompt or tools have changed."
