"""Progress on standard error: a bar on a terminal, and a plain line now and then elsewhere."""

from collections import Counter
from threading import Event, Thread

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
        self._ended = Event()
        self._lines = Thread(target=self._print_lines, daemon=True)

    def stage(self, name: str, total: int) -> None:
        task = self._bar.tasks[0]
        if name == task.description:  # a run that may stop early adds episodes after each look
            self._bar.update(self._task, total=task.completed + total)
        else:
            self._bar.reset(self._task, description=name, total=total)
        if self._console.is_terminal:
            self._bar.start()
            return
        self.notice(self._line() if task.completed else f"{name}: {total:,}")
        if self._lines.ident is None:
            self._lines.start()

    def advance(self, episode: Episode | None = None) -> None:
        self._outcomes.update([episode.outcome.value] if episode else [])
        tally = ", ".join(f"{number} {outcome}" for outcome, number in self._outcomes.most_common())
        self._bar.update(self._task, advance=1, tally=tally)

    def _print_lines(self) -> None:
        """Also while nothing ends, so that one long episode does not look like a hang."""
        while not self._ended.wait(LINE_SECONDS):
            self.notice(self._line())

    def _line(self) -> str:
        task = self._bar.tasks[0]
        tally = f" ({task.fields['tally']})" if task.fields["tally"] else ""
        return f"{task.description}: {task.completed:,.0f} of {task.total:,.0f}{tally}"

    def notice(self, text: str) -> None:
        self._console.print(Text(one_line(text)), soft_wrap=True)

    def end(self) -> None:
        self._ended.set()
        if self._console.is_terminal:
            self._bar.stop()
