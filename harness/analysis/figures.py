"""One configuration's figures."""

import math
from collections import Counter

import numpy as np
import pandas as pd

from harness.analysis.evidence import Evidence
from harness.analysis.statistics import Mean
from harness.analysis.summary import ConfigSummary, Minutes
from harness.analysis.usertime import TaskMeans


def config_figures(name: str, evidence: Evidence, means: TaskMeans | None) -> ConfigSummary:
    rows = evidence.table[evidence.table.config == name]
    errors, judged = rows[rows.outcome == "error"], rows[rows.outcome != "error"]
    endpoint = evidence.config.configs.get(name)
    figures = ConfigSummary(
        name=name,
        simulated=bool(rows.simulated.any() or (endpoint and endpoint.mock)),
        episodes=len(rows),
        errors=len(errors),
        not_run=max(evidence.planned - len(rows), 0),
        last_error=next(iter(errors.error.dropna()[::-1]), None),
        availability=_ratio(rows.turns.sum(), rows.turns.sum() + rows.failed_attempts.sum()),
        spent_usd=evidence.spent_usd.get(name),
    )
    if means and name in means.configs:
        _add_minutes(figures, means)
        judged = judged[judged.task.isin(means.tasks)]
    _add_turns(figures, judged)
    return figures


def _add_minutes(figures: ConfigSummary, means: TaskMeans) -> None:
    mean = {key: float(frame[figures.name].mean()) for key, frame in means.frames.items()}
    # The same floor as a comparison has, since a small run may have met no failure at all.
    interval = Mean.of(means.minutes[figures.name], 2 * means.failure_minutes**2).interval
    figures.user_minutes, figures.high = interval.value, interval.high
    figures.low = None if interval.low is None else max(interval.low, 0)
    figures.ranked_minutes = float(means.ranked[figures.name].mean())
    parts = {part: mean[part] for part in ("waiting", "reviewing", "fixing")}
    figures.minutes = Minutes(prompting=means.user.prompt_minutes, **parts)
    figures.wait_minutes, figures.retry_minutes = mean["wait"], mean["retry"]
    figures.solved_rate, figures.silent_rate, figures.admitted_rate = mean["solved"], mean["silent"], mean["admitted"]
    if not math.isnan(cost := float(means["cost"][figures.name].mean(skipna=False))):
        figures.cost_usd, figures.cost_per_solved_usd = cost, _ratio(cost, mean["solved"])


def _add_turns(figures: ConfigSummary, rows: pd.DataFrame) -> None:
    rows = rows[rows.turns > 0]
    figures.calls = int(rows.calls.sum())
    figures.valid_call_rate = _ratio(figures.calls - rows.invalid_calls.sum(), figures.calls)
    figures.tokens_per_second = _ratio(rows.streamed_tokens.sum(), rows.stream_seconds.sum())
    figures.rated_turn_share = _ratio(rows.rated_turns.sum(), rows.turns.sum())
    figures.effective_tokens_per_second = _ratio(rows.output_tokens.sum(), rows.output_seconds.sum())
    ttfts = np.concatenate([[], *rows.ttfts])
    figures.ttft_seconds = float(np.median(ttfts)) if len(ttfts) else None
    tallies: Counter[tuple[str, str]] = Counter()
    for episode in rows.tallies:
        tallies.update(dict(episode))
    figures.faults, figures.flags, figures.served_tiers, figures.served_models, figures.deviations = (
        {name: count for (kind, name), count in tallies.most_common() if kind == wanted}
        for wanted in ("fault", "flag", "tier", "model", "deviation")
    )


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
