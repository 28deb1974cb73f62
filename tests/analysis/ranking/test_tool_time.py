"""Tool time is reported apart, with a warning when a busy machine inflated it."""

import json

import pytest

from tests.support.episodes import episode, series, store, summary_of


def timed(contention, model=20, tools=40):
    return series("a", "+++", model + tools, model_seconds=model, tool_seconds=tools, contention_seconds=contention)


def test_each_task_counts_once_and_the_parts_are_not_scaled():
    runs = [(0, 1, 10), (0, 2, 30), (1, 1, 60)]
    episodes = [episode("a", task, "solved", 5 + s, trial, model_seconds=5, tool_seconds=s) for task, trial, s in runs]
    config = summary_of(episodes, wait_scale=4).config("a")
    assert (config.model_seconds, config.tool_seconds, config.contention_seconds) == (5, 40, None)
    assert config.wait_minutes == pytest.approx(3)


def test_a_part_that_one_episode_lacks_is_unknown():
    config = summary_of([*timed(30), episode("a", 9, model_seconds=20, tool_seconds=40)]).config("a")
    assert (config.tool_seconds, config.contention_seconds) == (40, None)


@pytest.mark.parametrize("episodes", [timed(None), timed(0), timed(2.9), timed(0.9, model=1, tools=1)])
def test_little_or_unknown_contention_gives_no_warning(episodes):
    assert not any("core" in warning for warning in summary_of(episodes).warnings)


def test_every_format_shows_tool_time_and_says_how_much_contention_added(cli, tmp_path):
    store(tmp_path / "out", timed(30))
    terminal = " ".join(cli("report", "out", "--full").output.split())
    for text in (terminal, *((tmp_path / "out" / name).read_text() for name in ("summary.md", "report.html"))):
        assert "Tools, s" in text and "67%" in text
        assert "added about 30.0 s to 10.0 s of tool time a task, and is 50% of its wait" in text
    [config] = json.loads((tmp_path / "out/summary.json").read_text())["configs"]
    assert (config["model_seconds"], config["tool_seconds"], config["contention_seconds"]) == (20, 40, 30)
