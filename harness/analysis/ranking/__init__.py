"""Ranking the configurations of a run, and putting its summary together."""

from dataclasses import dataclass, replace

import numpy as np

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.ranking import warnings
from harness.analysis.ranking.advice import recommend
from harness.analysis.ranking.breakeven import sensitivity
from harness.analysis.ranking.comparisons import compare
from harness.analysis.ranking.config_metrics import config_metrics
from harness.analysis.ranking.coverage import coverage_of
from harness.analysis.ranking.follow_ups import follow_up_fields, stages_of
from harness.analysis.ranking.pairs import Pairs, declared_groups
from harness.analysis.ranking.recommendation import Choice
from harness.analysis.ranking.routing_advice import routing_advice
from harness.analysis.ranking.verdict import leaders, verdict_sentence, winner
from harness.analysis.ranking.warnings import Notice
from harness.analysis.sampling import task_of
from harness.analysis.summary import ConfigSummary, Summary
from harness.analysis.user_time import TaskMinutes, TaskOutcomes
from harness.config import Scenario, User


@dataclass(frozen=True)
class Ranking:
    """A summary, and what it was made from."""

    summary: Summary
    minutes: TaskMinutes | None
    """Of the ranked configurations, on the tasks that they all have."""
    pairs: Pairs | None
    episodes: EpisodeTable | None
    """None for bare numbers."""
    about_run: list[Notice]
    about_assumptions: list[Notice]
    scenario: Scenario | None = None
    """The bare numbers, if those were ranked."""

    @classmethod
    def of(
        cls,
        summary: Summary,
        minutes: TaskMinutes | None,
        pairs: Pairs | None,
        episodes: EpisodeTable | None,
        about_run: list[Notice],
        about_assumptions: list[Notice],
    ) -> "Ranking":
        """Its summary is a copy of `summary` with the verdict and the warnings written out."""
        texts = [notice.text for notice in (*about_run, *about_assumptions)]
        worded = summary.model_copy(update={"verdict": verdict_sentence(summary), "warnings": texts})
        return cls(worded, minutes, pairs, episodes, about_run, about_assumptions)

    def with_first_warning(self, notice: Notice) -> "Ranking":
        about_run = [notice, *self.about_run]
        return self.of(self.summary, self.minutes, self.pairs, self.episodes, about_run, self.about_assumptions)


def rank(episodes: EpisodeTable, user: User) -> Ranking:
    episodes = episodes.taken_over(user.max_follow_ups)
    table, order = episodes.rows, episodes.names
    pairs = _pairs(episodes, user)
    choice = _choice(pairs, episodes) if pairs else None
    minutes, harsh = (choice.minutes, choice.harsh) if choice else (None, None)
    comparisons, fragile = compare(pairs, harsh) if pairs else ([], [])
    notices = list(warnings.about_assumptions(minutes)) if minutes else []
    if minutes and harsh and (harsh_outcomes := harsh.outcomes.common_to(minutes.outcomes.configs)):
        notices += warnings.about_errors(minutes, replace(minutes, outcomes=harsh_outcomes), fragile)
    rows = dict(list(table.groupby("config")))
    whole = set(pairs.outcomes.configs) - pairs.incomplete if pairs else set()
    metrics = [
        config_metrics(name, rows.get(name, table[:0]), episodes, minutes, user, name not in whole) for name in order
    ]
    followed = follow_up_fields(stages_of(minutes, table)) if minutes else {}
    configs = ranked([config.model_copy(update=followed.get(config.name)) for config in metrics])
    front = leaders(configs, comparisons)
    hand = table.hand_minutes.fillna(user.hand_minutes).mean() if len(table) else user.hand_minutes
    lacks_shards = episodes.info.merged_from and episodes.info.missing_shards  # a shard that is not merged is whole
    summary = Summary(
        basis=episodes.basis,
        winner=winner(configs, comparisons),
        leaders=front,
        simulated=any(config.simulated for config in configs),
        complete=not (lacks_shards or any(config.errors or config.not_run for config in configs)),
        stopped="settled" if episodes.info.drawing and episodes.info.drawing.settled else None,
        without=list(episodes.left_out),
        measured_at=episodes.measured_at,
        credit=episodes.info.credit,
        baseline=order[0],
        tasks=minutes.outcomes.task_count if minutes else 0,
        by_hand_minutes=minutes.by_hand if minutes else hand * user.hand_scale,
        hand_minutes_vary=bool(minutes and minutes.sizes_vary),
        unsized_tasks=_unsized_tasks(minutes.outcomes) if minutes else 0,
        user=user,
        configs=configs,
        comparisons=comparisons,
        sensitivity=sensitivity(minutes) if minutes else [],
        routing=routing_advice(minutes, episodes) if minutes else None,
    )
    if choice:
        summary.recommendation = recommend(choice, summary)
    return Ranking.of(summary, minutes, pairs, episodes, list(warnings.about_run(summary, episodes, minutes)), notices)


def _unsized_tasks(outcomes: TaskOutcomes) -> int:
    unsized = [outcomes.tasks[row] for row in np.flatnonzero(np.isnan(outcomes.hand_minutes))]
    return len(set(map(task_of, unsized)) if outcomes.sampling else unsized)


def _pairs(episodes: EpisodeTable, user: User) -> Pairs | None:
    scored = episodes.rows[episodes.rows.outcome != "error"]
    if scored.empty:
        return None
    outcomes = TaskOutcomes.on_every_task(scored, episodes.sampling)
    coverage, declared = coverage_of(outcomes, episodes), declared_groups(episodes.config, outcomes.configs)
    return Pairs(outcomes, user, episodes.names, declared, coverage.incomplete, set(outcomes.configs) - coverage.ranked)


def choose(episodes: EpisodeTable, user: User) -> Choice | None:
    """The recommendation's choice alone, which is all that a run needs to know whether to go on."""
    episodes = episodes.taken_over(user.max_follow_ups)
    return _choice(pairs, episodes) if (pairs := _pairs(episodes, user)) else None


def _choice(pairs: Pairs, episodes: EpisodeTable) -> Choice | None:
    if not (outcomes := pairs.outcomes.common_to(set(pairs.outcomes.configs) - pairs.unranked)):
        return None
    minutes = pairs.with_pooling(TaskMinutes(outcomes, pairs.user), declared_groups(episodes.config, outcomes.configs))
    return Choice(minutes, pairs, errors_as_failures(pairs, episodes), sorted(episodes.dropped_early & pairs.unranked))


def ranked(configs: list[ConfigSummary]) -> list[ConfigSummary]:
    """Copies with their ranks, best first. Ties share a rank, and those with no minutes come last."""
    scores = [config.ranked_minutes for config in configs if config.ranked_minutes is not None]

    def rank_of(minutes: float | None) -> int | None:
        return None if minutes is None else 1 + sum(score < minutes - 1e-9 for score in scores)

    copies = [config.model_copy(update={"rank": rank_of(config.ranked_minutes)}) for config in configs]
    return sorted(copies, key=lambda config: config.rank or len(configs) + 1)


def errors_as_failures(pairs: Pairs, episodes: EpisodeTable) -> Pairs | None:
    """The same pairs if each error had been a silent failure. None if they have no errors."""
    table = episodes.rows[episodes.rows.config.isin(pairs.outcomes.configs)]
    if not (is_error := table.outcome == "error").any():
        return None
    costs = table.cost_usd.mask(is_error & table.cost_usd.isna(), 0)
    outcomes = TaskOutcomes.on_every_task(table.assign(cost_usd=costs), episodes.sampling)
    return replace(pairs, outcomes=outcomes, measured=pairs)
