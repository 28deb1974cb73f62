"""The page judges again in JavaScript. These hold it to what Python says."""

import json
import random
import shlex
import tomllib
from pathlib import Path

import pytest

import harness
from harness.report.tables.sections import sections
from tests.support.episodes import random_episodes, series, store

TWINS = {"c1": {"same_model_as": "c0"}}
WORLDS = {
    "twins and errors": (random_episodes(2, configs=4, tasks=60, trials=3, errors=0.15), TWINS),
    "false twins, one unpriced": (random_episodes(3, configs=2, tasks=90, priced=False), TWINS),
    "twelve, on too few tasks": (random_episodes(4, configs=12, tasks=7), {}),
    "one alone": (random_episodes(5, configs=1, tasks=1), {}),
    "one never worked": (random_episodes(6, configs=2) + series("broken", "ee"), {}),
}
CHOICES = {
    "attention": [0, 0.1, 0.63, 1],
    "fix_share": [0, 0.03, 0.41, 1, 3.3],
    "review_share": [0.07, 0.25, 1.3],
    "triage_share": [0, 0.1, 0.53],
    "hand_minutes": [7, 30],
    "hand_scale": [0.013, 1, 2.3],
    "wait_scale": [1, 7, 40],
    "prompt_minutes": [0, 1.3],
    "escape_minutes": [0, 47],
    "bad_call_seconds": [0, 11],
    "count_retries": [False, True],
    "margin_minutes": [None, 0.7, 60],
    "hourly_rate_usd": [None, 3, 90],
    "tasks_per_month": [None, 1300],
}


def flat(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, item in items for key, leaf in flat(item, f"{path}/{name}").items()}


def assert_same(shown, summary):
    def close(value):
        return pytest.approx(value, rel=1e-6, abs=1e-8) if isinstance(value, float) else value

    assert flat(shown) == {path: close(value) for path, value in flat(summary).items()}


def cells(page, selector):
    script = "rows => rows.map(row => [...row.querySelectorAll('td:not(.picture)')].map(cell => cell.textContent))"
    return page.locator(f"{selector} tbody tr").evaluate_all(script)


def assert_shows(page, summary):
    ranking, *others = sections(summary)
    live = [table for table in others if not table.title.startswith("How ")]
    assert page.text_content("#verdict") == summary.verdict
    assert cells(page, "#ranking") == ranking.rows
    assert cells(page, ":is(#differences, #routing):not([hidden])") == [row for table in live for row in table.rows]
    notes = page.locator(":is(#differences, #routing):not([hidden]) .body p").all_text_contents()
    assert notes == [note for table in live for note in table.notes]


@pytest.mark.charts
def test_the_controls_give_what_the_command_they_show_gives(cli, visit):
    store("run", random_episodes(7, tasks=40), configs=TWINS, user={"hourly_rate_usd": 50, "fix_share": 0.5})
    cli("report", "run")
    page = visit("run/report.html")
    before = page.text_content("#verdict")

    page.click("text=It runs alone")
    page.focus("#slider-review_share")
    page.keyboard.press("ArrowRight")
    page.fill("#user-fix_share", "2.5")
    page.fill("#user-hourly_rate_usd", "")

    _, *command = shlex.split(page.text_content("#command").replace("DIR", "run"))
    cli(*command, "--out", "again")
    summary = json.loads(Path("again/summary.json").read_text())
    moved = {"attention": 0.1, "prompt_minutes": 2, "review_share": 0.3, "fix_share": 2.5}
    assert summary["user"].items() >= {**moved, "hourly_rate_usd": None}.items()
    assert tomllib.loads(page.text_content("#config-lines")) == {"user": moved}
    assert_same(page.evaluate("view.summary"), summary)
    assert page.text_content("#verdict") == summary["verdict"] != before
    assert [row[2] for row in cells(page, "#ranking") if row[0]] == [
        f"{config['user_minutes']:.1f}" for config in summary["configs"]
    ]
    page.locator("#minutes").scroll_into_view_if_needed()
    drawn = "() => document.querySelector('#minutes .chart').data?.[3].x[0] === view.summary.configs[0].minutes.fixing"
    page.wait_for_function(drawn)

    page.click("text=Reset")
    assert page.text_content("#verdict") == before


@pytest.mark.parametrize("world", WORLDS)
def test_any_values_give_the_same_summary_and_the_same_tables(world, cli, visit):
    episodes, configs = WORLDS[world]
    run = harness.load(store("run", episodes, configs=configs))
    cli("report", "run", exit_code=3 * any(one.outcome == "error" for one in episodes))
    page, rng = visit("run/report.html"), random.Random(0)
    assert_shows(page, harness.rank(run))
    for _ in range(2 if len(run.config.configs) > 4 else 6):
        user = {key: rng.choice(values) for key, values in CHOICES.items()}
        summary = harness.rank(run, **user)
        shown = page.evaluate("(user) => (change(user), JSON.stringify(view.summary))", user)
        assert_same(json.loads(shown), summary.model_dump(mode="json"))
        assert_shows(page, summary)


def test_a_what_if_page_judges_again_too(cli, visit):
    cli("whatif", "--out", "first")
    cli("whatif", "--out", "second", "--set", "fix_share=0.02")
    page = visit("first/report.html")
    page.fill("#user-fix_share", "0.02")
    assert_same(page.evaluate("view.summary"), json.loads(Path("second/summary.json").read_text()))


def test_a_value_that_the_config_would_refuse_changes_nothing(cli, visit):
    cli("whatif", "--out", "out")
    page = visit("out/report.html")
    for key, value in [("attention", "1.5"), ("fix_share", "-1"), ("wait_scale", "0"), ("review_share", "")]:
        page.fill(f"#user-{key}", value)
        assert page.text_content(f"#problem-{key}").startswith("Enter")
        assert page.evaluate("view === inputs")
