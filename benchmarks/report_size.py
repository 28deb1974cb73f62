"""How large and how quick report.html is for a run of 1,200 episodes and for one of 12,000.

    uv run python benchmarks/report_size.py RUN_DIR

RUN_DIR is any run with transcripts. Its episodes are dealt out again under new task names, so that no two tasks share
a compressed block. Times are given beside that of a page which only loads the charting library.
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from itertools import count, islice
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from plotly.offline import get_plotlyjs

from harness.api.ranking import rank_runs
from harness.records import Transcript
from harness.report import write_reports
from harness.store import Run, RunWriter, open_run

NEXT_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
LONGEST_TASK = """new Promise((done) => new PerformanceObserver((tasks) =>
  done(Math.max(...tasks.getEntries().map((task) => task.duration)))).observe({ type: "longtask", buffered: true }))"""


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

        found = {"load": timed(lambda: page.goto(path.as_uri()))}
        if is_report:
            found["first chart"] = found["load"] + timed(lambda: page.wait_for_selector(".main-svg"))
            found["longest freeze"] = page.evaluate(LONGEST_TASK) / 1000
            found["control"] = timed(lambda: page.fill("#user-fix_share", "0.3"))
            found["filter"] = timed(lambda: page.select_option("#filter-outcome", "silent"))
            found["episode"] = timed(open_episode)
        return found


def main() -> None:
    source = open_run(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, bare = playwright.chromium.launch(executable_path=shutil.which("chromium")), Path(scratch, "bare.html")
        bare.write_text(f'<meta charset="utf-8"><script>{get_plotlyjs()}</script>', encoding="utf-8")
        unit = min(seconds_for(browser, bare, is_report=False)["load"] for _ in range(3))  # the first wakes the browser
        print(f"The library alone: {bare.stat().st_size / 1e6:.1f} MB, load {unit:.2f} s")
        for episodes in (1200, 12_000):
            run = grown(source, episodes, Path(scratch, str(episodes)))
            write_reports(rank_runs([run]), run.folder, [run])
            path = run.folder / "report.html"
            times = [f"{name} {took:.2f} s ({took / unit:.1f}x)" for name, took in seconds_for(browser, path).items()]
            print(f"{episodes:,} episodes: {path.stat().st_size / 1e6:.1f} MB, {', '.join(times)}")


if __name__ == "__main__":
    main()
