"""The recommendation, the ranking and its picture, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.report.page.test_controls import cells
from tests.support.episodes import random_episodes, series, store

LONG = "acme-frontier-coder-2026-preview-reasoning-high@"


def test_a_lead_of_seconds_at_six_times_the_price_is_not_what_the_page_recommends(cli, visit):
    episodes = series("cheap", "+" * 12, 67, cost_usd=0.5) + series("dear", "+" * 12, 60, cost_usd=3)
    cli("report", store("run", episodes + series("last", "+++++++++++s"), configs={"dear": {"same_model_as": "cheap"}}))
    page = visit("run/report.html", height=690)
    for part in ("#headline", "#reasons", "#ranking", "#glance", "#warning-topics"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.inner_text("#headline") == "Use cheap"
    assert page.locator("#ranking .recommended .name").all_inner_texts() == ["cheap"]
    assert page.text_content("#glance .chosen text") == "2"
    assert "7 seconds" in page.inner_text("#reasons .alternative")
    assert page.locator("#reasons .surer").count() == 1
    assert not page.locator("#differences table:visible").count()

    page.fill("#user-hourly_rate_usd", "5000")
    assert page.inner_text("#headline") == "Use dear"
    assert page.text_content("#glance .chosen text") == "1"
    assert not page.locator("#reasons .surer, #verdict:visible").count(), "they were written for other values"


def test_when_by_hand_wins_the_headline_and_the_verdict_agree(cli, visit):
    cheap, dear = series("cheap", "s" * 12, 120, cost_usd=0.5), series("dear", "s" * 12, 60, cost_usd=3)
    cli("report", store("run", cheap + dear, configs={"dear": {"same_model_as": "cheap"}}))
    page = visit("run/report.html")
    assert page.inner_text("#headline").startswith("Working by hand")
    assert page.inner_text("#verdict").endswith(". Working by hand is quicker than any, at 30.0 minutes.")
    assert cells(page, "#ranking")[0][1] == "By hand"


def test_each_is_set_against_the_recommended_one_and_an_unclear_verdict_is_explained(cli, visit):
    episodes = series("a", "ssssssss") + series("best", "++++++++") + series("c", "ssssssss", 120)
    cli("report", store("run", episodes))
    page = visit("run/report.html")
    assert page.locator("#differences summary").all_inner_texts() == ["Each against best", "All 3 pairs"]
    [first, second] = cells(page, "#against")
    assert (first[:2], second[:2]) == (["a", "+30.00"], ["c", "+31.00"])
    low, high = map(float, first[2].split(" to "))
    assert 0 < low < 30 < high and first[-1] == "unclear"
    assert "unclear beside an interval that excludes 0" in page.text_content("#against")


@pytest.mark.slow
def test_twenty_eight_long_names_stay_whole_on_a_laptop_and_on_a_phone(cli, visit):
    episodes = random_episodes(1, configs=28, tasks=10, trials=1)
    named = [one.model_copy(update={"config": LONG + one.config}) for one in episodes]
    cli("report", store("run", named, user={"hourly_rate_usd": 90}))
    page = visit("run/report.html", height=690)
    for part in ("#headline", "#reasons", "#ranking table", "#glance"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert not page.locator("#ranking .overflows").count()
    page.click("#whole-ranking")
    assert set(page.locator("#ranking .name:visible").all_inner_texts()) >= {one.config for one in named}
    assert {name.strip() for name in page.locator("#grid thead th").all_inner_texts()} >= {one.config for one in named}

    page.set_viewport_size({"width": 360, "height": 690})
    page.fill("#user-fix_share", "2")
    page.click("#against summary")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    rightmost = "(cells) => Math.max(...cells.map((cell) => cell.getBoundingClientRect().right))"
    for column in ("#ranking td.name", "#ranking [data-column='With money']", "#against [data-column=Verdict]"):
        assert 0 < page.locator(column).evaluate_all(rightmost) <= 360
    assert "Scroll" in page.evaluate("getComputedStyle(byId('grid'), '::before').content")
