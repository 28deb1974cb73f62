"""From episodes and assumptions to a ranking. Pure: no clock, disk or network."""

from harness.analysis.episode_table import EpisodeTable, tabulate
from harness.analysis.ranking import Ranking, rank
from harness.analysis.summary import Comparison, ConfigSummary, Summary

__all__ = ["Comparison", "ConfigSummary", "EpisodeTable", "Ranking", "Summary", "rank", "tabulate"]
