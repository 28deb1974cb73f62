"""Putting a summary together."""

from harness.analysis import cautions
from harness.analysis.comparisons import compare, same_model_groups
from harness.analysis.evidence import Evidence
from harness.analysis.figures import config_figures
from harness.analysis.summary import Comparison, ConfigSummary, Summary
from harness.analysis.usertime import TaskMeans, task_means
from harness.analysis.verdict import leaders, verdict_sentence
from harness.config import User


def summarise(evidence: Evidence, user: User) -> Summary:
    table, config = evidence.table, evidence.config
    order = list(dict.fromkeys([config.baseline, *config.configs, *table.config.unique()]))
    means = task_means(table[table.outcome != "error"], user)
    comparisons: list[Comparison] = []
    warnings: list[str] = []
    if means:
        groups, refuted = same_model_groups(means, config)
        comparisons = compare(means, order, groups)
        warnings += cautions.about_pooling(groups, refuted)
        warnings += _withdraw_what_errors_could_change(comparisons, evidence, means, order, groups)
        means = means.pooled(groups)
    configs = _ranked([config_figures(name, evidence, means) for name in order])
    front = leaders(configs, comparisons)
    hand = table.hand_minutes.fillna(user.hand_minutes).mean() if len(table) else user.hand_minutes
    summary = Summary(
        verdict="",
        winner=front[0] if len(front) == 1 and comparisons else None,
        leaders=front,
        simulated=any(config.simulated for config in configs),
        complete=not any(config.errors or config.not_run for config in configs),
        measured_at=evidence.measured_at,
        baseline=config.baseline,
        tasks=len(means.tasks) if means else 0,
        by_hand_minutes=means.by_hand if means else hand * user.hand_scale,
        user=user,
        warnings=[],
        configs=configs,
        comparisons=comparisons,
    )
    summary.verdict = verdict_sentence(summary)
    summary.warnings = [*cautions.about_run(summary, evidence, means), *warnings]
    return summary


def _ranked(configs: list[ConfigSummary]) -> list[ConfigSummary]:
    """Best first. Ties share a rank."""
    scores = [config.ranked_minutes for config in configs if config.ranked_minutes is not None]
    for config in configs:
        if config.ranked_minutes is not None:
            config.rank = 1 + sum(score < config.ranked_minutes - 1e-9 for score in scores)
    return sorted(configs, key=lambda config: config.rank or len(configs) + 1)


def _withdraw_what_errors_could_change(
    comparisons: list[Comparison], evidence: Evidence, means: TaskMeans, order: list[str], groups: list[list[str]]
) -> list[str]:
    """Long, failing episodes meet more errors, so leaving errors out can flatter a configuration."""
    table = evidence.table[evidence.table.config.isin(means.configs)]
    if not (table.outcome == "error").any():
        return []
    table = table.assign(cost_usd=table.cost_usd.mask((table.outcome == "error") & table.cost_usd.isna(), 0))
    harsh = task_means(table, means.user)
    assert harsh
    # Pooling would share one side's errors with the other, so it stands only if the harsher outcomes allow it.
    still_alike = [group for group in same_model_groups(harsh, evidence.config)[0] if group in groups]
    warnings = []
    for comparison, other in zip(comparisons, compare(harsh, order, still_alike), strict=True):
        if comparison.verdict not in ("unclear", other.verdict):
            comparison.verdict = "unclear"
            warnings.append(
                f"Counting errors as failures would change the verdict on {comparison.config} against "
                f"{comparison.against}, so it is unclear. Run again with the same --out to retry them."
            )
    return warnings
