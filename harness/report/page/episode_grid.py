"""The episodes that the page's grid lists."""

import pandas as pd

from harness.analysis import EpisodeTable
from harness.analysis.ranking.routing_advice import task_labels

MAX_EPISODES = 10_000


def listed_episodes(episodes: EpisodeTable) -> pd.DataFrame:
    """Task by task, those with the most failures first: they are what a reader looks for, and the last to be cut."""
    table = episodes.rows
    success = ((table.outcome == "solved") - table.follow_ups).groupby(table.task).transform("mean")
    return table.assign(success=success).sort_values(["success", "task", "trial", "config"]).head(MAX_EPISODES)


def grid_data(listed: pd.DataFrame, episodes: EpisodeTable) -> dict[str, object]:
    """An episode's number is its place in the list. It names its task and its configuration by their places too."""
    task_numbers, tasks = pd.factorize(listed.task)
    config_numbers, configs = pd.factorize(listed.config)
    columns = {
        "task": task_numbers,
        "config": config_numbers,
        "trial": listed.trial,
        "outcome": listed.outcome,
        **({"follow_ups": listed.follow_ups} if listed.follow_ups.any() else {}),
        **({"assumed_silent": listed.assumed_silent} if listed.assumed_silent.any() else {}),
        "wait": listed.wait_seconds.round(2),
        "cost": listed.cost_usd.round(6),
        "faults": [[name for (kind, name), _ in row if kind == "fault"] for row in listed.tallies],
    }
    return {
        "tasks": list(tasks),
        "configs": list(configs),
        "labels": task_labels(episodes).loc[tasks].to_numpy().tolist(),
        "episodes": pd.DataFrame(columns).to_dict("records"),
        "imported": episodes.basis == "imported",
        "total": len(episodes.rows),
    }
