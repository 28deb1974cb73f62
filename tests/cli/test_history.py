import json
import random
import re
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.analysis.history.segmentation import dips, steps
from harness.records import FailedAttempt, Turn
from tests.support.episodes import drawn_run, nightly, random_episodes, series, store
from tests.support.server import refuses

REFUSED = FailedAttempt(kind="server", message="", seconds=1)


def on(night):
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=night)


def history(cli, *flags):
    cli("history", "runs", *flags)
    return json.loads(Path("runs/history.json").read_text())


def test_a_change_in_the_endpoint_is_told_from_one_in_the_suite_or_the_config(cli):
    rng = random.Random(0)
    for night in range(30):
        episodes = nightly(
            rng,
            tasks=range(90 if night >= 6 else 60),  # harder tasks, which lower the solved rate
            rate=300 if night >= 24 else 50 if night >= 12 else 100,
            solving=0.6 if night >= 18 else 0.95,
            model="m-2" if night >= 18 else "m-1",
        )
        configs = {"a": {"tier": "fast"} if night >= 24 else {}}
        store(f"runs/{rng.random()}", episodes, started_at=on(night), configs=configs)
    changes = history(cli)["changes"]
    assert [(one["night"], one["kind"], one["figure"]) for one in changes] == [
        (6, "suite", None),
        (12, "endpoint", "tokens_per_second"),
        (18, "endpoint", None),
        (18, "endpoint", "solved_rate"),
        (24, "config", None),
    ]
    assert changes[2]["text"] == "the model served was m-1 and is now m-2"


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ({"wait_seconds": 300}, "the wait went from 60.0 s to 300.0 s"),
        ({"failed_attempts": [FailedAttempt(kind="server", message="", seconds=1)] * 12}, "from 100% to 20%"),
        ({"turns": [Turn(seconds=1, served_tier=tier) for tier in ("fast", "fast", "default")]}, "from 100% to 67%"),
    ],
)
def test_a_night_that_was_served_badly_is_marked(cli, change, text):
    usual = {"turns": [Turn(seconds=1, served_tier="fast")] * 3}
    for night, values in enumerate([usual, usual, usual, usual | change]):
        store(f"runs/{night}", series("a", "+" * 12, **values), started_at=on(night), configs={"a": {"tier": "fast"}})
    [found] = history(cli)["changes"]
    assert found["night"] == 3 and found["text"].endswith(text)


def test_one_bad_night_of_accuracy_is_marked(cli):
    rng = random.Random(0)
    for night in range(20):
        solved = {7: 36, 2: 46, 15: 57}.get(night, rng.randint(48, 55))  # 60%, among 77 to 95%
        outcomes = rng.sample("+" * solved + "s" * (60 - solved), 60)
        store(f"runs/{night}", series("a", outcomes) + series("b", "+" * 60), started_at=on(night))
    [found] = history(cli)["changes"]
    assert (found["night"], found["config"], found["figure"], found["one_night"]) == (7, "a", "solved_rate", True)
    assert re.fullmatch(r"the solved rate was 60% on this night, against a usual 8\d%", found["text"])
    assert "bad night" in cli("history", "runs").stdout


@pytest.mark.parametrize("noise", [1, 3])
@pytest.mark.parametrize("nights", [10, 30, 365])
def test_a_steady_series_seldom_has_a_dip_even_if_it_swings_more_than_its_tasks_explain(nights, noise):
    rng = np.random.default_rng(0)
    assert sum(bool(dips(rng.normal(0, noise, nights), np.ones(nights), 0.01)) for _ in range(500)) <= 15


def test_two_bad_nights_do_not_hide_each_other():
    values = np.random.default_rng(0).normal(0, 1, 20)
    values[[4, 13]] = -6
    assert dips(values, np.ones(20), 0.01) == [4, 13]


@pytest.mark.parametrize(
    ("outcomes", "values", "kind", "words"),
    [
        ("ee", {"failed_attempts": [REFUSED]}, "down", "Down now: a, with no request served since 2026-01-03."),
        ("++", {"failed_attempts": [REFUSED] * 4, "turns": [Turn(seconds=1)]}, "mostly_down", "Mostly down now: a,"),
        ("ee", {}, "no_result", "No result now: a, with an error in every episode since 2026-01-03."),
    ],
)
def test_an_endpoint_that_is_down_now_leads_the_headline(cli, outcomes, values, kind, words):
    for night in range(4):
        own = series("a", outcomes, **values) if night >= 2 else series("a", "++")
        store(f"runs/{night}", own + series("b", "++"), started_at=on(night))
    assert [one["outage"] for one in history(cli)["configs"]] == [{"kind": kind, "since": 2}, None]
    assert cli("history", "runs").stdout.splitlines()[-2].startswith(words)
    assert re.search(f"<h1[^>]*>{words}", Path("runs/history.html").read_text())
    store("runs/4", series("a", "++"), started_at=on(4))
    assert " now:" not in cli("history", "runs").stdout


@pytest.mark.slow
@pytest.mark.parametrize("status", [401, 503])
def test_a_real_night_of_refusals_is_down(cli, play, status):
    play(*[refuses(status)] * 3, out="runs/night", max_retries=0, exit_code=3)
    assert "Down now: model, with no request served on " in cli("history", "runs").stdout


def test_a_configuration_that_was_dropped_long_ago_is_only_named(cli):
    for night, name, outcomes, model in ((0, "old", "++", "m-1"), (1, "old", "ee", "m-2"), (23, "weekly", "++", "m")):
        store(f"runs/{night}", series(name, outcomes, turns=[Turn(seconds=1, model=model)]), started_at=on(night))
    store("runs/30", series("new", "++"), started_at=on(30))
    found = history(cli)
    assert {one["name"]: one["dropped"] for one in found["configs"]} == {"new": False, "old": True, "weekly": False}
    assert [one["config"] for one in found["changes"]] == ["old"]
    assert [line for line in cli("history", "runs").stdout.splitlines() if "old" in line] == [
        "Not run for over a week, and so left out: old."
    ]


def test_each_night_names_its_report_from_where_the_history_is_written(cli):
    shutil.copytree(store("runs/first", series("a", "++"), started_at=on(0)), "runs/baseline")
    store("runs/second", series("a", "++"), started_at=on(1))
    cli("report", "runs/first")
    assert [one["report"] for one in history(cli)["nights"]] == ["first/report.html", None]
    cli("history", "runs", "--out", "site/pages")
    assert (
        json.loads(Path("site/pages/history.json").read_text())["nights"][0]["report"] == "../../runs/first/report.html"
    )


def test_a_digest_from_an_older_release_is_made_again(cli):
    path = store("runs/only", series("a", "++", turns=[Turn(seconds=1)])) / "digest.json"
    history(cli)
    digest = json.loads(path.read_text())
    del digest["layout"], digest["columns"]["turns_at_tier"], digest["columns"]["turns_with_tier"]
    path.write_text(json.dumps(digest))
    assert history(cli)["configs"][0]["points"][0]["tier_served"] == 1


def test_a_nights_figures_are_those_of_its_own_report(cli):
    run = store("runs/only", random_episodes(1))
    points = {one["name"]: one["points"][0] for one in history(cli, "--set", "fix_share=0.4")["configs"]}
    for config in harness.rank(run, fix_share=0.4).configs:
        for figure in ("user_minutes", "solved_rate", "tokens_per_second", "cost_usd", "availability"):
            assert points[config.name][figure] == pytest.approx(getattr(config, figure))


def test_a_night_that_stopped_early_is_weighted_back_to_its_suite_as_in_its_report(cli):
    episodes, info = drawn_run()
    run = store("runs/only", episodes)
    (run / "run.json").write_text(info.model_dump_json())
    points = {one["name"]: one["points"][0] for one in history(cli)["configs"]}
    assert points["a"]["solved_rate"] == pytest.approx(0.9, abs=0.03) and points["a"]["complete"]
    for config in harness.rank(run).configs:
        for figure in ("solved_rate", "cost_usd", *(["user_minutes"] if config.rank else [])):
            assert points[config.name][figure] == pytest.approx(getattr(config, figure)), (config.name, figure)


def test_an_edited_run_is_read_again(cli):
    path = store("runs/only", series("a", "++")) / "episodes.jsonl"
    assert history(cli)["configs"][0]["points"][0]["solved_rate"] == 1
    path.write_text(path.read_text().replace("solved", "silent", 1))
    assert history(cli)["configs"][0]["points"][0]["solved_rate"] == 0.5


def test_outages_copies_and_damaged_runs_do_not_spoil_it(cli):
    assert "no such folder" in cli("history", "runs", exit_code=2).stderr
    store("runs/2026/outage", series("a", "ee"), started_at=on(1))
    assert history(cli)["configs"][0]["points"][0]["user_minutes"] is None
    shutil.copytree(store("runs/2026/first", series("a", "+s"), started_at=on(0)), "runs/baseline")
    (store("runs/damaged", series("a", "+")) / "run.json").write_text("{")
    found = history(cli)
    assert [(one["solved_rate"], one["complete"]) for one in found["configs"][0]["points"]] == [
        (0.5, True),
        (None, False),
    ]
    assert "damaged" in found["warnings"][0]


@pytest.mark.parametrize("nights", [2, 30, 365])
def test_a_steady_series_is_seldom_marked(nights):
    rng = np.random.default_rng(0)
    assert sum(bool(steps(rng.normal(0, 1, nights), np.ones(nights), 0.05)) for _ in range(100)) <= 8


def test_a_bad_week_in_a_year_is_found():
    values = np.random.default_rng(0).normal(0, 1, 365)
    values[200:207] -= 5
    assert steps(values, np.ones(365), 0.01) == [200, 207]
