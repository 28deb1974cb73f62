"""From episodes and assumptions to a ranking. Pure: no clock, disk or network."""

from harness.analysis.evidence import Evidence, gather
from harness.analysis.ranking import summarise
from harness.analysis.summary import Comparison, ConfigSummary, Summary

__all__ = ["Comparison", "ConfigSummary", "Evidence", "Summary", "gather", "summarise"]
