"""A finding leads to its evidence, and the page claims none that it lacks."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.episodes import random_episodes, store
from tests.support.wire import FINISH, turn


def test_a_ranking_row_leads_to_its_failures_and_a_control_closes_nothing(cli, visit):
    episodes = random_episodes(2, configs=9, tasks=10, trials=3)
    cli("report", store("run", episodes))
    page = visit("run/report.html")
    assert page.evaluate("byId('grid').scrollWidth <= byId('grid').clientWidth"), "nine configurations fit"
    assert page.locator("#grid tbody tr").first.bounding_box()["height"] < 48, "and each cell is one line"
    page.click("#whole-ranking")
    page.get_by_title("See the failures of c7").click()
    expect(page.locator("#episodes h2")).to_be_in_viewport()
    titles = page.locator("#grid button").evaluate_all("(all) => all.map((one) => one.title.split(':')[0])")
    failures = [
        f"{one.task}, c7, trial {one.trial}" for one in episodes if one.config == "c7" and one.outcome != "solved"
    ]
    assert sorted(titles) == sorted(failures) != []

    page.click("#against summary")
    page.click("#minutes summary")
    page.select_option("#faults select", label="c3")
    faults = page.inner_text("#faults table")
    page.fill("#user-fix_share", "3")
    assert page.locator("#against[open], #minutes details[open], #ranking.whole").count() == 3
    assert page.inner_text("#faults table") == faults


def test_the_timeline_leads_to_the_faulty_call_and_the_task_is_told_from_the_system_prompt(play, visit):
    run = play(turn(("read_file", {"path": "calc.py"})), turn(("read_file", {"wrong_key": 1})), turn(FINISH))
    page = visit("out/report.html")
    page.click("#grid button")
    fault = page.locator(".call.fault pre").first
    for mark in (".timeline .fault", ".key button"):
        page.evaluate("document.querySelector('.call.fault details')?.removeAttribute('open')")
        page.click(mark)
        expect(fault).to_be_in_viewport()
    expect(fault).to_contain_text("wrong_key")
    for title, message in zip(("The system prompt", "The task"), run.transcript.messages, strict=False):
        assert page.text_content(f"details:has(> summary:text-is('{title}')) pre") == message.text


def test_an_import_s_page_claims_no_size_kind_or_transcript(cli, visit):
    Path("results.csv").write_text("config,task,passed,wait_seconds\na,1,0,9\na,2,1,9\nb,1,1,9\nb,2,1,9\n")
    cli("import", "results.csv", "--out", "run")
    page = visit("run/report.html")
    assert "2 tasks of unknown size: 30 min by hand is assumed" in page.inner_text("#scope")
    page.click("#grid .silent")
    expect(page.locator(".pane h3").first).to_have_text("✕ Failed")
    text = page.inner_text("body").lower()
    assert [word for word in ("transcript", "silently", "admitted failures", "real mistake") if word in text] == []


def test_results_with_no_task_in_common_still_have_figures(cli, visit):
    Path("results.csv").write_text("config,task,passed,wait_seconds\na,1,0,90\na,2,1,90\nb,3,1,9\n")
    cli("import", "results.csv", "--out", "run")
    page = visit("run/report.html")
    assert page.inner_text("#headline") == "Nothing can be ranked"
    assert page.locator("#overview tbody tr").first.inner_text().split() == ["a", "2", "50%", "1.50", "unknown"]
