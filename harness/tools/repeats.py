"""Telling a repeated call, and a loop, from honest work."""

import re
from collections import Counter

from harness.records import EndReason, Fault
from harness.tools.result import Result

LOOP_CALLS = 5
_NOISE = re.compile(r"\b\d+\.\d+ ?m?s\b|0x[0-9a-f]{6,}|pytest-\d+")  # durations, addresses and temporary folders


class Repeats:
    """A repeat is the same call with the same result straight after itself. A loop may be a cycle of several calls."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._states: set[int] = set()
        self._since_progress: Counter[int] = Counter()
        self._last: int | None = None

    def mark(self, name: str, arguments: str, result: Result, new_state: int | None = None) -> None:
        """`new_state` is a hash of the files, if the call changed them."""
        key = hash((name, arguments, _NOISE.sub("", result.text)))
        if key not in self._seen or (new_state is not None and new_state not in self._states):
            self._since_progress.clear()
        self._since_progress[key] += 1
        if self._since_progress[key] >= LOOP_CALLS:
            result.ends = result.ends or EndReason.LOOP
        if key == self._last and new_state is None and not result.fault and name != "finish":
            result.fault = Fault.REPEAT
            result.text = f"Error: you made this same call before and nothing has changed. It gave:\n{result.text}"
        self._last = key
        self._seen.add(key)
        if new_state is not None:
            self._states.add(new_state)
