"""Putting a summary together."""

from dataclasses import dataclass, replace

from harness.analysis import cautions
from harness.analysis.breakeven import sensitivity
from harness.analysis.cautions import Caution
from harness.analysis.comparisons import compare, differences, verdicts, with_pooling
from harness.analysis.evidence import Evidence
from harness.analysis.figures import config_figures
from harness.analysis.routing import routing_advice
from harness.analysis.summary import Comparison, ConfigSummary, Summary
from harness.analysis.usertime import Facts, TaskMinutes
from harness.analysis.verdict import leaders, verdict_sentence
from harness.config import User


@dataclass(frozen=True)
class Judgement:
    """A summary, and what it was made from."""

    summary: Summary
    means: TaskMinutes | None
    evidence: Evidence | None
    """None for bare numbers."""
    about_run: list[Caution]
    about_assumptions: list[Caution]

    def __post_init__(self) -> None:
        self.summary.verdict = verdict_sentence(self.summary)
        self.summary.warnings = [caution.text for caution in (*self.about_run, *self.about_assumptions)]


def judge(evidence: Evidence, user: User) -> Judgement:
    table, order = evidence.table, evidence.names
    facts = Facts.of(table[table.outcome != "error"]) if len(table) else None
    means, comparisons, warnings = None, [], []
    if facts:
        means = with_pooling(TaskMinutes(facts, user), evidence.config)
        comparisons = compare(means, order)
        warnings = [*cautions.about_assumptions(means), *_weigh_errors(comparisons, evidence, means)]
    rows = dict(list(table.groupby("config")))
    configs = ranked([config_figures(name, rows.get(name, table[:0]), evidence, means) for name in order])
    front = leaders(configs, comparisons)
    hand = table.hand_minutes.fillna(user.hand_minutes).mean() if len(table) else user.hand_minutes
    lacks_shards = evidence.info.merged_from and evidence.info.missing_shards  # one on its own is whole
    summary = Summary(
        basis=evidence.basis,
        winner=front[0] if len(front) == 1 and comparisons else None,
        leaders=front,
        simulated=any(config.simulated for config in configs),
        complete=not (lacks_shards or any(config.errors or config.not_run for config in configs)),
        measured_at=evidence.measured_at,
        baseline=order[0],
        tasks=len(facts.tasks) if facts else 0,
        by_hand_minutes=means.by_hand if means else hand * user.hand_scale,
        hand_minutes_vary=bool(means and means.sizes_vary),
        user=user,
        configs=configs,
        comparisons=comparisons,
        sensitivity=sensitivity(means) if means else [],
        routing=routing_advice(means, evidence) if means else None,
    )
    return Judgement(summary, means, evidence, list(cautions.about_run(summary, evidence, means)), warnings)


def ranked(configs: list[ConfigSummary]) -> list[ConfigSummary]:
    """Best first. Ties share a rank."""
    scores = [config.ranked_minutes for config in configs if config.ranked_minutes is not None]
    for config in configs:
        if config.ranked_minutes is not None:
            config.rank = 1 + sum(score < config.ranked_minutes - 1e-9 for score in scores)
    return sorted(configs, key=lambda config: config.rank or len(configs) + 1)


def errors_as_failures(evidence: Evidence, configs: list[str]) -> Facts | None:
    """None if these configurations have no errors."""
    table = evidence.table[evidence.table.config.isin(configs)]
    if not (is_error := table.outcome == "error").any():
        return None
    return Facts.of(table.assign(cost_usd=table.cost_usd.mask(is_error & table.cost_usd.isna(), 0)))


def _weigh_errors(comparisons: list[Comparison], evidence: Evidence, means: TaskMinutes) -> list[Caution]:
    """Long, failing episodes meet more errors, so leaving errors out can flatter a configuration."""
    if not (facts := errors_as_failures(evidence, means.facts.configs)):
        return []
    harsh, warnings = TaskMinutes(facts, means.user), []
    if (first := replace(harsh, groups=means.groups).first) != means.first:
        warnings.append(f"Counting errors as failures would put {first} first, in place of {means.first}.")
    # Pooling would share one side's errors with the other, so it stands only if the harsher outcomes allow it.
    harsh = with_pooling(harsh, evidence.config)
    harsh = replace(harsh, groups=[group for group in harsh.groups if group in means.groups])
    others = verdicts(list(differences(harsh, evidence.names).values()), means.user.margin_minutes)
    for comparison, other in zip(comparisons, others, strict=True):
        if comparison.verdict not in ("unclear", other):
            comparison.verdict = "unclear"
            warnings.append(
                f"Counting errors as failures would change the verdict on {comparison.config} against "
                f"{comparison.against}, so it is unclear until those episodes are run again."
            )
    return [Caution("Errors", text) for text in warnings]
