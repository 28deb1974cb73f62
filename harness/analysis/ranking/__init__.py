"""Ranking the configurations of a run, and putting its summary together."""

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

    @classmethod
    def of(
        cls,
        summary: Summary,
        minutes: TaskMinutes | None,
        episodes: EpisodeTable | None,
        about_run: list[Notice],
        about_assumptions: list[Notice],
    ) -> "Ranking":
        """Its summary is a copy of `summary` with the verdict and the warnings written out."""
        texts = [notice.text for notice in (*about_run, *about_assumptions)]
        worded = summary.model_copy(update={"verdict": verdict_sentence(summary), "warnings": texts})
        return cls(worded, minutes, episodes, about_run, about_assumptions)

    def with_first_warning(self, notice: Notice) -> "Ranking":
        return self.of(self.summary, self.minutes, self.episodes, [notice, *self.about_run], self.about_assumptions)


def rank(episodes: EpisodeTable, user: User) -> Ranking:
    table, order = episodes.rows, episodes.names
    outcomes = TaskOutcomes.of(table[table.outcome != "error"]) if len(table) else None
    minutes, comparisons, notices = None, [], []
    if outcomes:
        minutes = with_pooling(TaskMinutes(outcomes, user), episodes.config)
        comparisons = compare(minutes, order)
        notices = list(warnings.about_assumptions(minutes))
        if harsh := errors_as_failures(episodes, outcomes.configs):
            fragile = _changed_by_errors(comparisons, minutes, harsh, episodes)
            notices += warnings.about_errors(minutes, replace(minutes, outcomes=harsh), fragile)
            comparisons = [
                pair.model_copy(update={"verdict": "unclear"}) if (pair.config, pair.against) in fragile else pair
                for pair in comparisons
            ]
    rows = dict(list(table.groupby("config")))
    configs = ranked([config_metrics(name, rows.get(name, table[:0]), episodes, minutes) for name in order])
    front = leaders(configs, comparisons)
    hand = table.hand_minutes.fillna(user.hand_minutes).mean() if len(table) else user.hand_minutes
    lacks_shards = episodes.info.merged_from and episodes.info.missing_shards  # a shard that is not merged is whole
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
    return Ranking.of(summary, minutes, episodes, list(warnings.about_run(summary, episodes, minutes)), notices)


def ranked(configs: list[ConfigSummary]) -> list[ConfigSummary]:
    """Copies with their ranks, best first. Ties share a rank, and those with no minutes come last."""
    scores = [config.ranked_minutes for config in configs if config.ranked_minutes is not None]

    def rank_of(minutes: float | None) -> int | None:
        return None if minutes is None else 1 + sum(score < minutes - 1e-9 for score in scores)

    copies = [config.model_copy(update={"rank": rank_of(config.ranked_minutes)}) for config in configs]
    return sorted(copies, key=lambda config: config.rank or len(configs) + 1)


def errors_as_failures(episodes: EpisodeTable, configs: list[str]) -> TaskOutcomes | None:
    """The outcomes if each error had been a silent failure. None if these configurations have no errors."""
    table = episodes.rows[episodes.rows.config.isin(configs)]
    if not (is_error := table.outcome == "error").any():
        return None
    return TaskOutcomes.of(table.assign(cost_usd=table.cost_usd.mask(is_error & table.cost_usd.isna(), 0)))


def _changed_by_errors(
    comparisons: list[Comparison], minutes: TaskMinutes, harsh_outcomes: TaskOutcomes, episodes: EpisodeTable
) -> list[tuple[str, str]]:
    """The pairs whose verdict would not stand if errors counted as failures.

    Long, failing episodes meet more errors, so leaving errors out can flatter a configuration.
    """
    # Pooling would share one side's errors with the other, so it stands only if the harsher outcomes allow it.
    harsh = with_pooling(TaskMinutes(harsh_outcomes, minutes.user), episodes.config)
    harsh = replace(harsh, groups=[group for group in harsh.groups if group in minutes.groups])
    harsh_verdicts = verdicts(list(differences(harsh, episodes.names).values()), minutes.user.margin_minutes)
    return [
        (pair.config, pair.against)
        for pair, harsh_verdict in zip(comparisons, harsh_verdicts, strict=True)
        if pair.verdict not in ("unclear", harsh_verdict)
    ]
