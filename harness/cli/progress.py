"""Progress on standard error: a bar on a terminal, and a plain line now and then elsewhere."""

import time
from collections import Counter

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as ProgressBar
from rich.text import Text

from harness.records import Episode
from harness.runner import Progress
from harness.text import one_line

LINE_SECONDS = 20


class Display(Progress):
    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False)
        columns = (
            BarColumn(bar_width=20),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.fields[tally]}"),
        )
        self._bar = ProgressBar(
            TextColumn("{task.description}"),
            *columns,
            console=self._console,
            transient=True,
            refresh_per_second=2,  # drawing delays the stamping of streams
        )
        self._task = self._bar.add_task("", tally="")
        self._outcomes: Counter[str] = Counter()
        self._line_at = 0.0

    def stage(self, name: str, total: int) -> None:
        self._bar.reset(self._task, description=name, total=total)
        self._line_at = time.monotonic()
        if self._console.is_terminal:
            self._bar.start()
        else:
            self.notice(f"{name}: {total:,}")

    def advance(self, episode: Episode | None = None) -> None:
        self._outcomes.update([episode.outcome.value] if episode else [])
        tally = ", ".join(f"{number} {outcome}" for outcome, number in self._outcomes.most_common())
        self._bar.update(self._task, advance=1, tally=tally)
        if not self._console.is_terminal and time.monotonic() > self._line_at + LINE_SECONDS:
            task, self._line_at = self._bar.tasks[0], time.monotonic()
            self.notice(
                f"{task.description}: {task.completed:,.0f} of {task.total:,.0f}" + (f" ({tally})" if tally else "")
            )

    def notice(self, text: str) -> None:
        self._console.print(Text(one_line(text)), soft_wrap=True)

    def end(self) -> None:
        if self._console.is_terminal:
            self._bar.stop()
