"""The charts in a real browser: their axes, their names and their tooltips."""

import json
import random
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.episodes import random_episodes, series, store

LONG = "vendor/a-very-long-model-name-20251101@agent-v1.16.0"
# The text that leaves its picture, and the pairs of texts that cover each other.
BADLY_PLACED = """() => [...document.querySelectorAll(".plot")].flatMap((plot) => {
  const frame = plot.getBoundingClientRect();
  const texts = [...plot.querySelectorAll("tspan")].map((one) => [one.textContent, one.getBoundingClientRect()]);
  const cross = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  return [
    ...texts.filter(([, box]) => box.left < frame.left - 1 || box.right > frame.right + 1).map(([text]) => text),
    ...pairsOf(texts).filter(([[, a], [, b]]) => cross(a, b)).map(([[a], [b]]) => `${a} under ${b}`),
  ];
})"""


@pytest.fixture
def two(cli):
    cli("report", store("run", series("slow", "+" * 10, 240) + series("quick", "+" * 9 + "s", 60)))
    return "run/report.html"


def test_a_bar_ends_at_its_value_on_the_axis_at_any_width(two, visit):
    page, summary = visit(two), json.loads(Path("run/summary.json").read_text())
    for width in (1366, 360):
        page.set_viewport_size({"width": width, "height": 600})
        page.locator("#minutes").scroll_into_view_if_needed()
        page.wait_for_function("() => canvas('minutes').clientWidth === charts.get(canvas('minutes')).drawnWidth")
        labels, grid = page.locator("#minutes .tick").all_text_contents(), page.locator("#minutes line").all()
        start, end = (float(line.get_attribute("x1")) for line in (grid[0], grid[-1]))
        for row, config in zip(page.locator("#minutes .tipped").all(), summary["configs"], strict=False):
            right = sum(float(row.locator(".block").last.get_attribute(name)) for name in ("x", "width"))
            assert (right - start) / (end - start) * float(labels[-1]) == pytest.approx(config["user_minutes"])
        assert page.locator("#minutes .plot").bounding_box()["width"] < width
    assert Path(two).stat().st_size < 400_000


def test_a_tooltip_follows_the_pointer_and_the_arrow_keys(two, visit):
    page = visit(two, height=700)
    rows, tooltip = page.locator("#minutes .tipped"), page.locator("#minutes .tooltip")
    rows.last.hover()
    expect(tooltip).to_contain_text("By hand")
    page.mouse.move(0, 0)
    expect(tooltip).to_be_hidden()

    page.locator("#minutes .tipped[tabindex='0']").focus()
    page.keyboard.press("ArrowDown")
    expect(rows.nth(1)).to_be_focused()
    assert tooltip.inner_text().splitlines() == rows.nth(1).get_attribute("aria-label").split("; ")
    page.keyboard.press("Escape")
    expect(tooltip).to_be_hidden()
    page.keyboard.press("Tab")
    assert not page.locator("#minutes .tipped:focus").count(), "a chart is one stop"


def test_ticks_are_true_to_their_labels_and_never_touch(two, visit):
    rng, axes = random.Random(0), []
    for _ in range(200):
        low, length = 10 ** rng.uniform(-4, 5), rng.choice([230, 300, 900])
        kind, high = rng.choice(["linear", "log"]), low * (1 + rng.choice([0, 10 ** rng.uniform(-2, 7)]))
        axes.append([{"type": kind, "values": [low, high], "zero": kind == "linear" and rng.random() < 0.5}, length])
        axes.append([{"type": "time", "values": [1.8e12, 1.8e12 + 10 ** rng.uniform(3, 11)]}, length])
    found = visit(two).evaluate(
        """(axes) => axes.map(([axis, length]) => scaleOf(axis, 0, length, roomAcross(length)).ticks
          .map((tick) => ({ ...tick, width: textWidth(tick.label) })))""",
        axes,
    )
    for (axis, length), ticks in zip(axes, found, strict=True):
        assert 1 <= len(ticks) <= 13, axis
        assert all(-0.01 <= tick["at"] <= length + 0.01 for tick in ticks), axis
        assert all(b["at"] - a["at"] > (a["width"] + b["width"]) / 2 for a, b in pairwise(ticks)), axis
        if axis["type"] != "time":
            assert len(ticks) > 1 or length < 900, axis
            assert [float(tick["label"].replace(",", "")) for tick in ticks] == pytest.approx(
                [tick["value"] for tick in ticks]
            )


@pytest.mark.slow
@pytest.mark.parametrize("pattern", [LONG + "-{}", "{}-" + LONG])
def test_many_long_names_stay_apart_and_no_text_covers_another(cli, visit, pattern):
    episodes = random_episodes(1, configs=28, tasks=12, trials=1)
    cli("report", store("run", [one.model_copy(update={"config": pattern.format(one.config)}) for one in episodes]))
    for width in (360, 1366):
        page = visit("run/report.html", width=width)
        assert page.evaluate(BADLY_PLACED) == []
        names = page.locator("#minutes .row-name").all_text_contents()
        assert len(set(names)) == 29 and {pattern.format("c7"), "…c7"} & set(names)
