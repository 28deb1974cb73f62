"""report.html in a real browser."""

import base64
import json
import random
import re
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.records import Message, Transcript
from harness.report.page import data, episode_grid
from harness.store import RunWriter
from tests.support.episodes import episode, info_for, nightly, random_episodes, series, store
from tests.support.wire import FINISH, turn

CHARTS = {"minutes", "slope", "mistake", "money", "routing", "ttft", "rate", "faults"}
MARKUP = "</script><!--<img src=x><a href='x'><b>%{x}"


def shown(page):
    return set(page.locator("section:has(.chart):visible").evaluate_all("(all) => all.map((one) => one.id)"))


def drawn(page):
    page.evaluate("drawCharts()")
    return set(page.locator("section:has(.chart .plot):visible").evaluate_all("(all) => all.map((one) => one.id)"))


def unpacked(path):
    """The page's text, with the transcripts decompressed."""
    text = Path(path).read_text()
    packed = json.loads(re.search(r'id="data-transcripts">(.*?)</script>', text)[1])
    return text + "".join(zlib.decompress(base64.b64decode(chunk)).decode() for chunk in packed["chunks"])


@pytest.fixture
def mistaken(play):
    """One episode: a call that misses the schema, then a wrong edit."""
    wrong = ("edit_file", {"path": "calc.py", "old_text": "a - b", "new_text": f"a * b  # secret_code {MARKUP}"})
    return play(turn(("read_file", {"secret_key": 1}), text=f"secret_words {MARKUP}"), turn(wrong), turn(FINISH))


@pytest.mark.slow
def test_twelve_configurations_fit_a_phone_in_the_dark_and_print_in_the_light(cli, visit):
    cli("report", store("run", random_episodes(1, configs=12, tasks=12, trials=1)))
    page = visit("run/report.html", width=375, color_scheme="dark")
    assert drawn(page) == CHARTS
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.get_attribute("html", "data-theme") == "dark"

    state = "[document.documentElement.dataset.theme, document.querySelector('.plot').viewBox.baseVal.width]"
    page.evaluate(f"addEventListener('beforeprint', () => (printed = {state}))")
    assert page.pdf().startswith(b"%PDF")
    assert page.evaluate("printed") == ["light", 660]


def test_one_configuration_gets_no_picture_that_compares(cli, visit):
    cli("report", store("run", random_episodes(1, configs=1)))
    assert shown(visit("run/report.html")) == CHARTS - {"slope", "mistake", "money", "routing"}


def test_a_run_with_nothing_but_errors_still_has_a_page(cli, visit):
    cli("report", store("run", series("a", "ee", error="No such model")), exit_code=3)
    page = visit("run/report.html")
    assert (page.inner_text("#headline"), shown(page)) == ("Nothing can be ranked", set())
    page.click("#grid button")
    expect(page.locator("#panes")).to_contain_text("No such model")


@pytest.mark.slow
def test_the_crossing_is_marked_where_the_two_tie(cli, visit):
    # Three minutes less waiting, and one more failure in ten: they tie when a failure costs 30 minutes.
    cli("report", store("run", series("slow", "+" * 10, 240) + series("quick", "+" * 9 + "s", 60)))
    page = visit("run/report.html")
    assert drawn(page) == shown(page) == {"minutes", "mistake"}, "a section with no data is left out"
    assert page.get_attribute("#mistake .tipped:has(.ring)", "aria-label").endswith("tie at 30 min")
    assert "quick is first; above 30 minutes, slow" in page.inner_text("#mistake")


def test_a_cell_opens_its_episode(mistaken, visit):
    page = visit("out/report.html")
    page.click("#grid button")
    pane = page.locator(".pane")
    expect(pane.locator("h3")).to_contain_text("Failed silently")
    expect(pane.locator(".call.fault .chip")).to_have_text("schema")
    expect(pane.locator(".reason")).to_have_text(mistaken.episode.turns[0].calls[0].detail)
    expect(pane.locator(".added")).to_contain_text(f"a * b  # secret_code {MARKUP}")
    expect(pane.locator(".said")).to_have_text(f"secret_words {MARKUP}")
    assert pane.locator(".tests li").all_text_contents() == mistaken.transcript.failed_tests != []
    assert [pane.locator(f".timeline .{kind}").count() for kind in ("streaming", "tool", "fault")] == [3, 3, 1]
    assert not page.locator("img").count()


def test_a_report_for_sharing_holds_no_code_and_no_transcript(mistaken, cli, visit):
    cli("report", "out", "--out", "shared", "--no-transcripts")
    for text in ("secret_code", "secret_words", "secret_key", "calc.py", mistaken.transcript.messages[0].text[:20]):
        assert text in unpacked("out/report.html")
        assert text not in unpacked("shared/report.html")
    page = visit("shared/report.html")
    page.click("#see-mistake")
    expect(page.locator(".pane")).to_contain_text("Code and transcripts were left out")
    expect(page.locator(".call.fault .chip")).to_have_text("schema")


@pytest.mark.slow
def test_the_grid_is_filtered_and_compared_by_keyboard(cli, visit):
    episodes = random_episodes(2, tasks=12)
    cli("report", store("run", episodes))
    page = visit("run/report.html")
    page.select_option("#filter-outcome", "silent")
    assert page.locator("#grid button").count() == sum(one.outcome == "silent" for one in episodes) > 0
    page.select_option("#filter-outcome", "")
    fault = next(one.turns[0].calls[0].fault for one in episodes if one.turns[0].calls[0].fault)
    page.select_option("#filter-fault", fault)
    assert page.locator("#grid button").count() == sum(one.turns[0].calls[0].fault == fault for one in episodes)
    page.select_option("#filter-fault", "")

    page.focus("#filter-task")
    for key in ("Tab", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    cell = page.locator("#grid tbody tr").nth(1).locator("button").nth(1)
    expect(cell).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("dialog .pane .timeline")).to_have_count(2)
    left, right = page.locator("dialog option:checked").all_text_contents()
    assert cell.get_attribute("title").startswith(f"{page.inner_text('#episode-title')}, {left}")
    assert left.split(",")[0] != right.split(",")[0]
    page.keyboard.press("Escape")
    expect(cell).to_be_focused()


def test_markup_in_a_name_stays_text(cli, visit):
    names = {"c0": MARKUP, "c1": "__proto__", "c2": "<b>1</b>"}
    episodes = [
        one.model_copy(update={"config": names[one.config], "task": MARKUP + one.task, "kind": f"<i>{one.kind}"})
        for one in random_episodes(3, tasks=12)
    ]
    cli("report", store("run", episodes))
    page = visit("run/report.html")
    page.fill("#user-attention", "0.5")
    assert drawn(page) == CHARTS
    page.click("#see-mistake")
    expect(page.locator("#episode-title")).to_contain_text(MARKUP)
    assert set(page.locator("#ranking td.name").all_text_contents()) == {*names.values(), "By hand"}
    assert "<b>1</b>" in page.locator("#minutes .row-name").all_text_contents()
    assert "<i>bugfix" in page.locator("#routing .row-name").all_text_contents()
    assert not page.locator("img, main a").count()


def test_without_javascript_the_tables_are_still_there(cli, visit):
    cli("report", store("run", random_episodes(1)))
    assert "By hand" in visit("run/report.html", java_script_enabled=False).inner_text("#overview")


@pytest.mark.slow
def test_a_run_too_large_for_the_file_keeps_its_figures_and_says_what_is_left_out(cli, visit, monkeypatch):
    monkeypatch.setattr("harness.report.formats.html.MAX_BYTES", 550_000)
    monkeypatch.setattr(episode_grid, "MAX_EPISODES", 40)
    monkeypatch.setattr(data, "MAX_MODEL_BYTES", 100)
    rng, episodes = random.Random(0), [episode("a", task, "silent" if task > 46 else "solved") for task in range(50)]
    with closing(RunWriter(Path("run"))) as writer:
        writer.begin(info_for(episodes))
        for one in episodes:
            writer.add(
                one, Transcript(messages=[Message(role="user", text=rng.randbytes(50).hex()) for _ in range(400)])
            )
    cli("report", "run")

    assert Path("run/report.html").stat().st_size <= 550_000
    page = visit("run/report.html")
    assert "94%" in page.inner_text("#ranking") and "too many configurations to rank again" in page.inner_text(
        "#overview"
    )
    assert re.search(r"40 of 50 episodes.*transcripts of \d+ episodes were left out", page.text_content("#left-out"))
    left_out = page.text_content("#left-out details p").removesuffix(".").split(": ")[1].split(", ")
    assert not {"47", "48", "49"} & set(left_out), "failures are the last to go"
    page.fill("#filter-task", left_out[-1])
    page.locator("#grid button").last.click()
    expect(page.locator(".pane")).to_contain_text("were left out")


@pytest.mark.slow
def test_the_history_page_marks_the_night_of_a_change(cli, visit):
    rng, days = random.Random(0), [f"2026-01-0{day}T00:00:00Z" for day in range(1, 6)]
    for night, day in enumerate(days):
        episodes = nightly(rng, rate=30 if night >= 3 else 100, tasks=range(12 + (night > 0)), name=MARKUP)
        store(f"runs/{night}", episodes, started_at=day)
    cli("history", "runs")
    page = visit("runs/history.html")
    served = {"wait_seconds", "tokens_per_second", "tier_served", "availability"}
    assert drawn(page) == {"user_minutes", "solved_rate", "cost_usd", *served}
    assert page.locator("#tokens_per_second .plot .ring").count() == 1
    assert "2026-01-04" in page.get_attribute("#tokens_per_second g:has(> .ring) + .tipped", "aria-label")
    assert "2026-01-02" in page.get_attribute("#tokens_per_second .tipped:has(.upright)", "aria-label")
    assert MARKUP in page.inner_text("h1") and not page.locator("img, main a").count()
