import json
import random
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

import harness
from harness.analysis.history.segmentation import steps
from harness.records import FailedAttempt, Turn
from tests.support.episodes import nightly, random_episodes, series, store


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
        ({"wait_seconds": 300}, "wait_seconds went from 60.0 to 300.0"),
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
