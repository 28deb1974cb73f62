"""Changed values can be typed with a comma, kept, sent as a link and reproduced."""

import pytest
from playwright.sync_api import expect

from tests.support.episodes import random_episodes, store


@pytest.fixture
def page(cli, visit):
    cli("report", store("run", random_episodes(7, tasks=12)), "--set", "attention=0.5", "--no-transcripts")
    return visit("run/report.html")


def values(page, *keys):
    return page.evaluate("(keys) => keys.map((key) => view.summary.user[key])", keys)


def test_values_outlast_a_reload_and_a_jump_to_a_section_and_go_into_the_command(page):
    assert "Made with --set, in place of the run's own values: attention=0.5." in page.inner_text("#overview")
    page.locator("#user-fix_share").clear()
    page.locator("#user-fix_share").press_sequentially("0,5")
    page.click("nav >> text=Method")
    expect(page.locator("#method h2")).to_be_in_viewport()
    assert page.url.endswith("#fix_share=0.5")
    ranking = page.inner_text("#ranking")
    page.reload()
    assert (page.input_value("#user-fix_share"), page.inner_text("#ranking")) == ("0.5", ranking)
    command = "breakeven report DIR --set attention=0.5 --set fix_share=0.5 --no-transcripts --out DIR/my-values"
    assert page.text_content("#command") == command

    page.fill("#user-hourly_rate_usd", "1,500")
    assert page.text_content("#problem-hourly_rate_usd").startswith("Enter 1500 or 1.5")
    assert values(page, "hourly_rate_usd") == [None]
    page.click("text=Reset")
    assert page.url.endswith("report.html")


def test_a_bad_value_in_the_address_is_named_and_the_good_ones_count(page):
    page.goto(f"{page.url}#attention=7&fix_share=2&count_retries=true&review_share=0x1&<img src=x>=1&__proto__=1")
    expect(page.locator("#address-problems p")).to_contain_text(
        [
            "attention=7, which was left out. Enter 1 or less.",
            "review_share=0x1, which was left out. Enter a number.",
            "<img src=x>=1, which was left out. This page has no such control.",
            "__proto__=1",
        ]
    )
    assert values(page, "attention", "fix_share", "count_retries", "review_share") == [0.5, 2, True, 0.25]
