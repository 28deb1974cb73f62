"""Timing accuracy and overhead, beside other clients in the same run. See docs/performance.md."""
