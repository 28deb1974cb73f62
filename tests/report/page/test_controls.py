"""When a control moves, the page ranks again from moments. These tests hold its figures to Python's."""

import json
import random
import shlex
import tomllib
from contextlib import closing
from itertools import islice
from pathlib import Path

import pytest

import harness
from harness.analysis.ranking.breakeven import profile
from harness.analysis.sampling import drawn_blocks, plan_drawing
from harness.api.ranking import rank_runs
from harness.report.tables import results
from harness.store import RunWriter
from tests.support.episodes import info_for, random_episodes, random_follow_ups, series, store

TWINS = {"c1": {"same_model_as": "c0"}}
WORLDS = {
    "twins and errors": (random_episodes(2, configs=4, tasks=60, trials=3, errors=0.15), TWINS),
    "false twins, one unpriced": (random_episodes(3, configs=2, tasks=90, priced=False), TWINS),
    "two sets of twins": (random_episodes(8, configs=5, tasks=30), {**TWINS, "c4": {"same_model_as": "c2"}}),
    "follow-ups": (random_follow_ups(1, configs=3, tasks=20, errors=0.05), TWINS),
    "no times": (series("b", "+s+a" * 4, None) + series("a", "+s+a" * 4) + series("c", "sssa" * 4), {}),
    "twelve, on too few tasks": (random_episodes(4, configs=12, tasks=7), {}),
    "one alone": (random_episodes(5, configs=1, tasks=1), {}),
    "one never worked": (random_episodes(6, configs=2) + series("broken", "ee"), {}),
    "incomplete": (
        [
            one
            for one in random_episodes(9, configs=5, tasks=60, priced=False)
            if int(one.task) < {"c2": 57, "c3": 3, "c4": 30}.get(one.config, 60)
        ],
        {"c2": {"same_model_as": "c1"}, "c3": {"same_model_as": "c1"}},
    ),
}
CHOICES = {
    "attention": [0, 0.1, 0.63, 1],
    "fix_share": [0, 0.03, 0.41, 1, 3.3],
    "review_share": [0.07, 0.25, 1.3],
    "triage_share": [0, 0.1, 0.53],
    "rereview_share": [0, 0.1, 0.7],
    "follow_up_minutes": [0, 2, 13],
    "hand_minutes": [7, 30],
    "hand_scale": [0.013, 1, 2.3],
    "wait_scale": [1, 7, 40],
    "cost_scale": [None, None, 0.3],
    "prompt_minutes": [0, 1.3],
    "escape_minutes": [0, 47],
    "bad_call_seconds": [0, 11],
    "count_retries": [False, True],
    "margin_minutes": [None, 0.7, 60],
    "hourly_rate_usd": [None, 3, 90],
}


def flat(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, item in items for key, leaf in flat(item, f"{path}/{name}").items()}


def live_figures(summary):
    configs = ["name", "rank", "user_minutes", "low", "high", "ranked_minutes", "minutes", "wait_minutes"]
    pairs = ["config", "against", "delta_minutes", "low", "high", "verdict", "pooled", "dearer", "tasks"]
    recommended = ["config", "regret_minutes", "settled", "margin_minutes", "by_hand_is_quicker"]
    pairs += ["money_minutes", "delta_cost_usd", "worth_it_interval"]
    return {
        "recommendation": {key: summary["recommendation"][key] for key in recommended},
        "advice": [part for part in summary["recommendation"]["parts"] if part["topic"] not in ("assumption", "surer")],
        **{key: summary[key] for key in ("winner", "leaders", "by_hand_minutes", "hand_minutes_vary")},
        "configs": [{key: config[key] for key in configs} for config in summary["configs"] if config["rank"]],
        "costs": [config["cost_usd"] for config in summary["configs"] if config["rank"]],
        "comparisons": [
            {
                **{key: pair[key] for key in [*pairs, "worth_it_above_usd_per_hour"]},
                "parts": [pair["waiting"]["value"], pair["mistakes"]["value"]],
                "unpooled": pair["unpooled"] and [pair["unpooled"][key] for key in ("value", "low", "high")],
            }
            for pair in summary["comparisons"]
        ],
    }


def assert_same(shown, summary):
    def close(value):
        return pytest.approx(value, rel=1e-6, abs=1e-6) if isinstance(value, float) else value

    assert flat(live_figures(shown)) == {path: close(value) for path, value in flat(live_figures(summary)).items()}


def cells(page, selector):
    script = "rows => rows.map(row => [...row.querySelectorAll('td')].map(cell => cell.textContent))"
    return page.locator(f"{selector} tbody tr").evaluate_all(script)


def assert_shows(page, summary):
    pairs = results.comparisons(summary).without_unknown_columns()
    ranking = results.ranking(summary).without_unknown_columns()
    # The reason for having no rank stands under the name.
    assert list(map("".join, cells(page, "#ranking"))) == list(map("".join, ranking.rows))
    if len(pairs.rows) > 1:
        assert [row[: len(pairs.header)] for row in cells(page, "#all-pairs")] == pairs.rows


def moved_to(page, user):
    return json.loads(
        page.evaluate("(user) => (change(user), JSON.stringify(viewFor(inputs, view.summary.user)))", user)
    )


@pytest.mark.slow
def test_the_controls_give_what_the_command_they_show_gives(cli, visit):
    store("run", random_episodes(7, tasks=40), configs=TWINS, user={"hourly_rate_usd": 50, "fix_share": 0.5})
    cli("report", "run")
    page = visit("run/report.html")
    before = cells(page, "#ranking")

    page.click("text=It runs alone")
    page.focus("#slider-review_share")
    page.keyboard.press("ArrowRight")
    page.fill("#user-fix_share", "2.5")
    page.fill("#user-hourly_rate_usd", "")

    _, *command = shlex.split(page.text_content("#command").replace("DIR", "run"))
    own_report = Path("run/report.html").read_text()
    cli(*command)
    assert Path("run/report.html").read_text() == own_report
    summary = json.loads(Path("run/my-values/summary.json").read_text())
    moved = {"attention": 0.1, "prompt_minutes": 2, "review_share": 0.3, "fix_share": 2.5}
    assert summary["user"].items() >= {**moved, "hourly_rate_usd": None}.items()
    assert tomllib.loads(page.text_content("#config-lines")) == {"user": moved}
    assert_same(page.evaluate("view.summary"), summary)
    assert_shows(page, harness.rank(harness.load("run"), **moved, hourly_rate_usd=None))
    page.locator("#minutes").scroll_into_view_if_needed()
    fixing = page.evaluate("view.summary.configs[0].minutes.fixing")
    page.wait_for_selector(f"#minutes .tipped[aria-label$='Fixing: {fixing:.2f}']")

    page.click("text=Reset")
    assert cells(page, "#ranking") == before


def test_what_does_not_follow_the_controls_says_so_once_one_moves(cli, visit):
    cli("report", store("run", random_episodes(7, tasks=12), configs=TWINS))
    page, fixed = visit("run/report.html"), ["#warnings", "#advice", "#routing"]
    label, before = "before your changes", [page.text_content(part) for part in fixed]
    assert label not in page.inner_text("body")
    page.fill("#user-fix_share", "3")
    assert [page.text_content(part) for part in fixed] == before
    assert all(label in page.inner_text(part) for part in fixed)
    page.click("text=Reset")
    assert label not in page.inner_text("body")


QUICK = [(world, 4) for world in ("twins and errors", "false twins, one unpriced", "one alone", "incomplete")]
QUICK.append(("follow-ups", 3))
THOROUGH = [pytest.param(world, 15, marks=pytest.mark.slow) for world in WORLDS]


@pytest.mark.parametrize(("world", "users"), QUICK + THOROUGH)
def test_any_values_give_the_figures_that_python_gives(world, users, cli, visit):
    episodes, configs = WORLDS[world]
    assert_follows(harness.load(store("run", episodes, configs=configs)), users, cli, visit)


@pytest.mark.parametrize(("users", "errors"), [(3, 0), pytest.param(12, 0.05, marks=pytest.mark.slow)])
def test_a_run_that_drew_its_tasks_and_dropped_a_configuration_keeps_its_weights(users, errors, cli, visit):
    every = {one.key: one for one in random_episodes(3, configs=4, tasks=60, trials=8, errors=errors)}
    sizes = {one.task: one.hand_minutes or 30 for one in every.values()}
    drawing = plan_drawing(sizes, {task: int(task) % 3 / 2 for task in sizes}, trials=1, seed=0)
    planned = {"c0": 55, "c1": 55, "c2": 55, "c3": 30}
    episodes = [every[name, *block] for name, due in planned.items() for block in islice(drawn_blocks(drawing), due)]
    info = info_for(episodes, TWINS).model_copy(update={"drawing": drawing, "planned": planned})
    with closing(RunWriter(Path("run"))) as writer:
        writer.fill(info, (one.model_dump_json().encode() + b"\n" for one in episodes))
    page = assert_follows(harness.load("run"), users, cli, visit)
    unsized = {one.task for one in episodes if one.hand_minutes is None}
    assert errors or f"for {len(unsized)} of them" in page.text_content("#scope")
    assert "c3dropped after" in page.text_content("#ranking")


def assert_follows(run, users, cli, visit):
    cli("report", "run", exit_code=0 if harness.rank(run).complete else 3)
    page, rng = visit("run/report.html"), random.Random(0)
    assert_shows(page, harness.rank(run))
    for _ in range(users):
        user = {key: rng.choice(values) for key, values in CHOICES.items()}
        ranking, view = rank_runs([run], user), moved_to(page, user)
        assert_same(view["summary"], ranking.summary.model_dump(mode="json"))
        knots, scores = profile(ranking.minutes, "fix_share")
        assert flat([view["curve"]["knots"], view["curve"]["scores"]]) == pytest.approx(
            flat([knots, scores.T.tolist()])
        )
    return page


def test_a_what_if_page_follows_the_controls_too(cli, visit):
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
