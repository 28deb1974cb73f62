"""From episodes and assumptions to a ranking. Pure: no clock, disk or network."""

from harness.analysis.evidence import Evidence, gather
from harness.analysis.ranking import Judgement, judge
from harness.analysis.summary import Comparison, ConfigSummary, Summary

__all__ = ["Comparison", "ConfigSummary", "Evidence", "Judgement", "Summary", "gather", "judge"]
