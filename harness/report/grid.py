"""The episodes that the page's grid lists."""

import pandas as pd

from harness.analysis import Evidence
from harness.analysis.routing import task_labels

MAX_EPISODES = 10_000


def listed_episodes(evidence: Evidence) -> pd.DataFrame:
    """Task by task, those with the most failures first: they are what a reader looks for, and the last to be cut."""
    table = evidence.table
    solved = (table.outcome == "solved").groupby(table.task).transform("mean")
    return table.assign(share=solved).sort_values(["share", "task", "trial", "config"]).head(MAX_EPISODES)


def grid_data(episodes: pd.DataFrame, evidence: Evidence) -> dict[str, object]:
    """An episode's number is its place in the list. It names its task and its configuration by their places too."""
    task_numbers, tasks = pd.factorize(episodes.task)
    config_numbers, configs = pd.factorize(episodes.config)
    columns = {
        "task": task_numbers,
        "config": config_numbers,
        "trial": episodes.trial,
        "outcome": episodes.outcome,
        "wait": episodes.wait_seconds.round(2),
        "cost": episodes.cost_usd.round(6),
        "faults": [[name for (kind, name), _ in row if kind == "fault"] for row in episodes.tallies],
    }
    return {
        "tasks": list(tasks),
        "configs": list(configs),
        "labels": task_labels(evidence).loc[tasks].to_numpy().tolist(),
        "episodes": pd.DataFrame(columns).to_dict("records"),
        "total": len(evidence.table),
    }
