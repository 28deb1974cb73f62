"""How many of each episode's turns were served at the tier that was asked for."""

import pandas as pd

from harness.analysis.episode_table import EpisodeTable
from harness.config import same_tier


def tier_asked(episodes: EpisodeTable, name: str) -> str | None:
    """It is "auto" where any tier will do."""
    endpoint = episodes.config.configs.get(name)
    return None if endpoint is None else "auto" if endpoint.route else endpoint.tier


def with_tier_counts(episodes: EpisodeTable) -> pd.DataFrame:
    """The rows, with `turns_at_tier` out of `turns_with_tier`. Both are 0 where that cannot be told."""
    rows = episodes.rows.assign(turns_at_tier=0, turns_with_tier=0)
    for name, own in episodes.rows.groupby("config"):
        asked = tier_asked(episodes, str(name))
        tiers = [{tier: turns for (kind, tier), turns in tallies if kind == "tier"} for tallies in own.tallies]
        # A server that names no tier serves the standard one. Whether it served another cannot be told.
        is_told = same_tier(asked, None) or any(served.keys() - {"unknown"} for served in tiers)
        if is_told and asked != "auto":
            rows.loc[own.index, "turns_with_tier"] = [sum(served.values()) for served in tiers]
            rows.loc[own.index, "turns_at_tier"] = [
                sum(turns for tier, turns in served.items() if same_tier(None if tier == "unknown" else tier, asked))
                for served in tiers
            ]
    return rows
