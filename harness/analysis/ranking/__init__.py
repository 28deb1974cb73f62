"""Putting a summary together."""

from dataclasses import dataclass, replace

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.ranking import warnings
from harness.analysis.ranking.breakeven import sensitivity
from harness.analysis.ranking.comparisons import compare, differences, verdicts, with_pooling
from harness.analysis.ranking.config_metrics import config_metrics
from harness.analysis.ranking.routing_advice import routing_advice
from harness.analysis.ranking.verdict import leaders, verdict_sentence
from harness.analysis.ranking.warnings import Notice
from harness.analysis.summary import Comparison, ConfigSummary, Summary
from harness.analysis.user_time import TaskMinutes, TaskOutcomes
from harness.config import User


@dataclass(frozen=True)
class Ranking:
    """A summary, and what it was made from."""

    summary: Summary
    minutes: TaskMinutes | None
    episodes: EpisodeTable | None
    """None for bare numbers."""
    about_run: list[Notice]
    about_assumptions: list[Notice]

    def __post_init__(self) -> None:
        self.summary.verdict = verdict_sentence(self.summary)
        self.summary.warnings = [caution.text for caution in (*self.about_run, *self.about_assumptions)]


def rank(episodes: EpisodeTable, user: User) -> Ranking:
    table, order = episodes.rows, episodes.names
    outcomes = TaskOutcomes.of(table[table.outcome != "error"]) if len(table) else None
    minutes, comparisons, notices = None, [], []
    if outcomes:
        minutes = with_pooling(TaskMinutes(outcomes, user), episodes.config)
        comparisons = compare(minutes, order)
        notices = [*warnings.about_assumptions(minutes), *_weigh_errors(comparisons, episodes, minutes)]
    rows = dict(list(table.groupby("config")))
    configs = ranked([config_metrics(name, rows.get(name, table[:0]), episodes, minutes) for name in order])
    front = leaders(configs, comparisons)
    hand = table.hand_minutes.fillna(user.hand_minutes).mean() if len(table) else user.hand_minutes
    lacks_shards = episodes.info.merged_from and episodes.info.missing_shards  # one on its own is whole
    summary = Summary(
        basis=episodes.basis,
        winner=front[0] if len(front) == 1 and comparisons else None,
        leaders=front,
        simulated=any(config.simulated for config in configs),
        complete=not (lacks_shards or any(config.errors or config.not_run for config in configs)),
        measured_at=episodes.measured_at,
        baseline=order[0],
        tasks=len(outcomes.tasks) if outcomes else 0,
        by_hand_minutes=minutes.by_hand if minutes else hand * user.hand_scale,
        hand_minutes_vary=bool(minutes and minutes.sizes_vary),
        user=user,
        configs=configs,
        comparisons=comparisons,
        sensitivity=sensitivity(minutes) if minutes else [],
        routing=routing_advice(minutes, episodes) if minutes else None,
    )
    return Ranking(summary, minutes, episodes, list(warnings.about_run(summary, episodes, minutes)), notices)


def ranked(configs: list[ConfigSummary]) -> list[ConfigSummary]:
    """Best first. Ties share a rank."""
    scores = [config.ranked_minutes for config in configs if config.ranked_minutes is not None]
    for config in configs:
        if config.ranked_minutes is not None:
            config.rank = 1 + sum(score < config.ranked_minutes - 1e-9 for score in scores)
    return sorted(configs, key=lambda config: config.rank or len(configs) + 1)


def errors_as_failures(episodes: EpisodeTable, configs: list[str]) -> TaskOutcomes | None:
    """None if these configurations have no errors."""
    table = episodes.rows[episodes.rows.config.isin(configs)]
    if not (is_error := table.outcome == "error").any():
        return None
    return TaskOutcomes.of(table.assign(cost_usd=table.cost_usd.mask(is_error & table.cost_usd.isna(), 0)))


def _weigh_errors(comparisons: list[Comparison], episodes: EpisodeTable, minutes: TaskMinutes) -> list[Notice]:
    """Long, failing episodes meet more errors, so leaving errors out can flatter a configuration."""
    if not (outcomes := errors_as_failures(episodes, minutes.outcomes.configs)):
        return []
    harsh, texts = TaskMinutes(outcomes, minutes.user), []
    if (first := replace(harsh, groups=minutes.groups).first) != minutes.first:
        texts.append(f"Counting errors as failures would put {first} first, in place of {minutes.first}.")
    # Pooling would share one side's errors with the other, so it stands only if the harsher outcomes allow it.
    harsh = with_pooling(harsh, episodes.config)
    harsh = replace(harsh, groups=[group for group in harsh.groups if group in minutes.groups])
    others = verdicts(list(differences(harsh, episodes.names).values()), minutes.user.margin_minutes)
    for comparison, other in zip(comparisons, others, strict=True):
        if comparison.verdict not in ("unclear", other):
            comparison.verdict = "unclear"
            texts.append(
                f"Counting errors as failures would change the verdict on {comparison.config} against "
                f"{comparison.against}, so it is unclear until those episodes are run again."
            )
    return [Notice("Errors", text) for text in texts]
