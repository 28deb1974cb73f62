"""Comparing every pair of configurations on the tasks that they share."""

from itertools import combinations

from harness.analysis.statistics import ALPHA, MIN_TASKS, Mean, holm
from harness.analysis.summary import Comparison, Verdict
from harness.analysis.usertime import TaskMeans
from harness.config import Config


def same_model_groups(means: TaskMeans, config: Config) -> tuple[list[list[str]], list[list[str]]]:
    """The groups that same_model_as declares: those to pool, and those whose outcomes say otherwise."""
    groups = [{name} for name in config.configs]
    for name, endpoint in config.configs.items():
        joined = [group for group in groups if group & {name, endpoint.same_model_as}]
        groups = [group for group in groups if group not in joined] + [set().union(*joined)]
    declared = [ranked for group in groups if len(ranked := sorted(group & set(means.configs))) > 1]
    # No floor here: dropping the assumption too readily costs only precision.
    refuted = [
        group
        for group in declared
        if any(
            Mean.of(frame[one] - frame[other]).p_different() < ALPHA
            for one, other in combinations(group, 2)
            for frame in (means["solved"], means.mistakes)
        )
    ]
    return [group for group in declared if group not in refuted], refuted


def compare(means: TaskMeans, order: list[str], groups: list[list[str]]) -> list[Comparison]:
    """Each configuration against each one before it in `order`."""
    pooled_means = means.pooled(groups)
    ranked, mistakes, own_ranked = pooled_means.ranked, pooled_means.mistakes, means.ranked
    # Failures are rare and cluster by task, so a small run can show none of the variance that they cause.
    floor = 2 * means.failure_minutes**2
    differences, comparisons = [], []
    for against, config in combinations([name for name in order if name in means.configs], 2):
        pooled = any(config in group and against in group for group in groups)
        differences.append(Mean.of(ranked[config] - ranked[against], 0 if pooled else floor))
        interval = differences[-1].interval
        comparisons.append(
            Comparison(
                config=config,
                against=against,
                delta_minutes=interval.value,
                low=interval.low,
                high=interval.high,
                verdict="unclear",
                waiting=Mean.of(means["waiting"][config] - means["waiting"][against]).interval,
                mistakes=Mean.of(mistakes[config] - mistakes[against], 0 if pooled else floor).interval,
                break_even_minutes=None if pooled else _break_even_minutes(means, config, against),
                pooled=pooled,
                unpooled=Mean.of(own_ranked[config] - own_ranked[against], floor).interval if pooled else None,
            )
        )
    margin = means.user.margin_minutes
    for comparison, difference, verdict in zip(comparisons, differences, _verdicts(differences, margin), strict=True):
        comparison.verdict = verdict
        if verdict == "unclear":
            gap = max(abs(difference.value), (margin or 0) - abs(difference.value))
            needed = difference.tasks_to_show(gap, ALPHA / len(differences))
            comparison.more_tasks = needed - difference.tasks if needed and difference.tasks > 1 else None
    return comparisons


def _verdicts(differences: list[Mean], margin: float | None) -> list[Verdict]:
    different = holm([difference.p_different() for difference in differences])
    equivalent = holm([difference.p_equivalent(margin) if margin else 1 for difference in differences])
    verdicts: list[Verdict] = []
    for difference, is_different, is_equivalent in zip(differences, different, equivalent, strict=True):
        if difference.tasks < MIN_TASKS or not (is_different or is_equivalent):
            verdicts.append("unclear")
        else:
            verdicts.append("equivalent" if is_equivalent else "better" if difference.value < 0 else "worse")
    return verdicts


def _break_even_minutes(means: TaskMeans, config: str, against: str) -> float | None:
    more_waiting = float((means["waiting"][config] - means["waiting"][against]).mean())
    more_failures = float((means["solved"][against] - means["solved"][config]).mean())
    minutes = -more_waiting / more_failures if abs(more_failures) > 1e-12 else 0
    return minutes if minutes > 0 else None
