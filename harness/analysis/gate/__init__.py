"""Whether a run meets its thresholds, and is no worse than a baseline."""

from harness.analysis.gate.rules import GateResult, check_gate
from harness.analysis.gate.significance import Check

__all__ = ["Check", "GateResult", "check_gate"]
