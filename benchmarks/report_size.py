"""How large and how quick report.html is: for a run as it is, and grown to 1,200 episodes and to 12,000.

    uv run python benchmarks/report_size.py RUN_DIR [PAGE...]

RUN_DIR is any run with transcripts. Its episodes are dealt out again under new task names, so that no two tasks share
a compressed block. Each PAGE is a report.html to time beside them, such as another version's for the same run. Times
are medians over rounds in which the pages take turns, and the first chart's is also given against an empty page's load.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from itertools import count, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from harness.api.ranking import rank_runs
from harness.records import Transcript
from harness.report import write_reports
from harness.store import Run, RunWriter, open_run

NEXT_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
WATCH_FREEZES = """longestFreeze = 0; new PerformanceObserver((tasks) => {
  longestFreeze = Math.max(longestFreeze, ...tasks.getEntries().map((task) => task.duration));
}).observe({ type: "longtask" })"""
ROUNDS = 5


def grown(source: Run, episodes: int, folder: Path) -> Run:
    ordered = sorted(source.episodes, key=lambda episode: episode.task)
    copies = islice(((f"{one.task}-{turn}", one) for turn in count() for one in ordered), episodes)
    tasks = {}
    with closing(RunWriter(folder)) as writer:
        for name, episode in copies:
            tasks[name] = source.info.tasks[episode.task]
            writer.add(episode.model_copy(update={"task": name}), source.transcript(episode) or Transcript())
        writer.begin(source.info.model_copy(update={"tasks": tasks}))
    return open_run(folder)


def seconds_for(browser: Browser, path: Path, is_report: bool = True) -> dict[str, float]:
    with closing(browser.new_page(viewport={"width": 1366, "height": 900})) as page:

        def timed(action: Callable[[], object]) -> float:
            start = time.perf_counter()
            action()
            page.evaluate(NEXT_FRAMES)
            return time.perf_counter() - start

        def open_episode() -> None:
            page.click("#see-mistake")
            page.wait_for_selector("dialog[open]")

        def open_page() -> None:
            page.goto(path.as_uri())
            if is_report:
                page.locator("#minutes .chart").evaluate("(chart) => chart.scrollIntoView()")
                page.wait_for_selector("#minutes .chart svg")

        page.add_init_script(WATCH_FREEZES)
        found = {"first chart" if is_report else "load": timed(open_page)}
        if is_report:
            found["longest freeze"] = page.evaluate("longestFreeze") / 1000
            found["control"] = timed(lambda: page.fill("#user-fix_share", "0.3"))
            found["filter"] = timed(lambda: page.select_option("#filter-outcome", "silent"))
            found["episode"] = timed(open_episode)
        return found


def main() -> None:
    source = open_run(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, empty = playwright.chromium.launch(executable_path=shutil.which("chromium")), Path(scratch, "a.html")
        empty.write_text("<p>Empty</p>", encoding="utf-8")
        unit = median(seconds_for(browser, empty, is_report=False)["load"] for _ in range(ROUNDS))
        print(f"An empty page: load {unit:.2f} s")
        pages = {name: Path(name).resolve() for name in sys.argv[2:]}
        for run in (source, *(grown(source, size, Path(scratch, str(size))) for size in (1200, 12_000))):
            folder = Path(scratch, f"report-{len(run.episodes)}")
            write_reports(rank_runs([run]), folder, [run])
            pages[f"{len(run.episodes):,} episodes"] = folder / "report.html"
        rounds = [{name: seconds_for(browser, path) for name, path in pages.items()} for _ in range(ROUNDS)]
        for name, path in pages.items():
            took = {step: median(one[name][step] for one in rounds) for step in rounds[0][name]}
            times = ", ".join(f"{step} {seconds:.2f} s" for step, seconds in took.items())
            print(f"{name}: {path.stat().st_size / 1e6:.2f} MB, {times}; {took['first chart'] / unit:.1f}x empty")


if __name__ == "__main__":
    main()
