"""history.html and speed.html in a real browser."""

import random
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.report.speed import write_speed
from tests.support.episodes import load_level, nightly, speed_summary, store


def heights(page, section):
    marks = page.locator(f"#{section} .plot .marker")
    return marks.evaluate_all("(all) => all.map((one) => one.transform.baseVal[0].matrix.f)")


@pytest.mark.slow
def test_a_night_leads_to_its_report_from_the_table_and_from_its_point(cli, browser):
    for day, folder in ((1, "plain"), (2, "javascript:a #1%")):
        store(f"runs/{folder}", nightly(random.Random(0), tasks=range(3)), started_at=f"2026-01-0{day}T00:00:00Z")
    cli("report", "runs/javascript:a #1%")
    cli("history", "runs")
    with browser.new_page() as page:
        for link in (".nights a:visible", "#solved_rate a.tipped"):
            page.goto(Path("runs/history.html").resolve().as_uri())
            assert "no report.html to link to in 1 run" in page.text_content("main")
            page.locator(link).press("Enter")
            expect(page).to_have_title("breakeven report")


def test_the_history_has_words_a_log_speed_axis_and_the_dropped_only_on_request(cli, visit):
    rng = random.Random(0)
    for day, name, rate in ((1, "old", 70), (20, "a", 10), (21, "a", 100), (22, "a", 1000)):
        episodes = nightly(rng, rate=rate, tasks=range(12), name=name)
        for one in episodes:
            one.turns[0].stream_seconds = 1
        store(f"runs/{day}", episodes, started_at=f"2026-01-{day:02}T00:00:00Z")
    cli("history", "runs")
    page = visit("runs/history.html", width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert "the speed went from 10 tokens/s to 100 tokens/s" in page.inner_text("main")
    assert page.locator(".changes .scroll").evaluate("(box) => box.scrollWidth === box.clientWidth")
    assert "_" not in page.locator("main").aria_snapshot()
    low, middle, high = heights(page, "tokens_per_second")
    assert low - middle == pytest.approx(middle - high, abs=0.01) and low > middle
    expect(page.locator("#cost_usd .legend li")).to_have_text(["a"])
    page.check("#show-dropped")
    page.locator("#cost_usd").scroll_into_view_if_needed()
    expect(page.locator("#cost_usd .legend li")).to_have_text(["a", "old"])


def test_the_speed_page_draws_the_queue_and_names_the_knee(visit):
    levels = [load_level(users, ttft, config="<b>a") for users, ttft in ((1, 0.1), (8, 0.1), (32, 1.9))]
    write_speed(speed_summary(levels), Path("out"))
    page = visit("out/speed.html", width=360)
    assert page.inner_text("h1") == "The knee is between 8 and 32 users"
    assert "19 times as long" in page.inner_text("main") and "<b>a" in page.inner_text("#queueing .legend")
    assert page.locator("#queueing .tick.x").all_text_contents() == ["1", "8", "32"]
    one, eight, many = heights(page, "queueing")
    assert one == eight > many + 200
    assert len(set(heights(page, "streaming"))) == 1, "one user's speed shows nothing of it"
    assert "32 users: 1.9 s" in page.get_attribute("#queueing g:has(> .ring) + .tipped", "aria-label")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_speed_test_with_no_answer_has_no_chart(visit):
    write_speed(speed_summary([load_level(1, 0.1, errors=4)]), Path("out"))
    page = visit("out/speed.html")
    assert "4/4" in page.inner_text("table") and not page.locator(".plot").count()
