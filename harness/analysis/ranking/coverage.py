"""Which configurations have finished enough of the same tasks to be ranked together."""

from collections.abc import Set
from dataclasses import dataclass

from harness.analysis.episode_table import EpisodeTable
from harness.analysis.user_time import TaskOutcomes

NEARLY_ALL = 0.8
SPARE_TASKS = 2


@dataclass(frozen=True)
class Coverage:
    ranked: Set[str]
    incomplete: Set[str]
    """Those with an error, an episode that was not run, or no result for a task that the leading pair shares."""


def coverage_of(outcomes: TaskOutcomes, episodes: EpisodeTable) -> Coverage:
    """The two fullest configurations set the tasks, and any other that has nearly all of them is ranked too."""
    names, finished = outcomes.configs, outcomes.finished
    shared = finished.T.astype(float) @ finished
    places = [names.index(name) for name in episodes.names if name in names]
    places = [place for place in places if names[place] not in episodes.dropped_early] or places
    unfinished = _unfinished(episodes)

    def is_cut_short(one: int) -> bool:
        # A run that chose fewer tasks for it is whole. An import does not say what was planned.
        if names[one] not in unfinished and episodes.basis != "imported":
            return False
        return any(
            _is_nearly_all(shared[one, other], shared[one, one])
            and not _is_nearly_all(shared[one, other], shared[other, other])
            for other in places
        )

    candidates = [place for place in places if not is_cut_short(place)]
    pairs = [(one, other) for one in candidates for other in candidates if one != other]
    first, second = max(pairs, key=lambda pair: shared[pair], default=(candidates[0], candidates[0]))
    wanted = finished[:, first] & finished[:, second]
    counts, total = finished[wanted].sum(axis=0), wanted.sum()
    ranked, common = set(), wanted
    for place in sorted(candidates, key=lambda place: -counts[place]):
        # Many small gaps in different places must not leave the ranking with hardly a task.
        left = common & finished[:, place]
        if _is_nearly_all(counts[place], total) and left.sum() >= total / 2:
            ranked.add(names[place])
            common = left
    lacking = {names[place] for place in places if counts[place] < total}
    return Coverage(ranked, unfinished | lacking | {names[place] for place in places if place not in candidates})


def _is_nearly_all(part: float, whole: float) -> bool:
    return part > 0 and part >= max(min(NEARLY_ALL * whole, whole - SPARE_TASKS), whole / 2)


def _unfinished(episodes: EpisodeTable) -> set[str]:
    rows = episodes.rows
    counts = rows.config.value_counts()
    not_run = {name for name, planned in episodes.planned.items() if counts.get(name, 0) < planned}
    return not_run | set(rows.config[rows.outcome == "error"])
