"""Follow-ups on the page."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness.records import AttemptText, Message, Transcript, Turn
from tests.report.page.test_report import MARKUP, unpacked
from tests.support.episodes import followed_up, series, store


@pytest.fixture
def run():
    [first, *others] = followed_up("a", "s+ + a+", turns=[Turn(seconds=1)])
    first.transcript = "transcripts/a/0.1.json"
    said = [("user", "secret_task"), ("assistant", "done"), ("user", f"secret_hint {MARKUP}"), ("assistant", "again")]
    left = {"diff": "+secret_code", "failed_tests": ["secret_test"], "test_output": "secret_output"}
    transcript = Transcript(
        messages=[Message(role=role, text=text) for role, text in said],
        attempts=[
            AttemptText(message=said[0][1], first_message=0, **left),
            AttemptText(message=said[2][1], first_message=2),
        ],
    )
    folder = store("run", [first, *others])
    (folder / first.transcript).parent.mkdir(parents=True, exist_ok=True)
    (folder / first.transcript).write_text(transcript.model_dump_json())
    return folder


def test_the_page_draws_the_attempts_and_an_episode_shows_each_with_its_message(cli, visit, run):
    cli("report", run)
    page = visit("run/report.html")
    [config] = json.loads(Path("run/summary.json").read_text())["configs"]
    assert [mark.get_attribute("aria-label") for mark in page.locator("#follow-ups .tipped").all()] == [
        f"a; Attempt {number}: {one['solved_rate']:.0%} at {one['minutes_so_far']:.1f} min"
        for number, one in enumerate(config["attempts"], 1)
    ]
    page.fill("#user-follow_up_minutes", "9")
    assert "before your changes" in page.inner_text("#follow-ups")
    page.click("#grid button[title^='0, a'][title$='after 1 follow-up']")
    attempts = page.locator(".attempt")
    expect(attempts).to_contain_text(["Failed silently", f"secret_hint {MARKUP}"])
    expect(attempts).to_contain_text(["secret_output", "Solved"])


def test_a_shared_report_has_no_attempt_s_text(cli, run):
    cli("report", run)
    assert "secret_hint" in unpacked("run/report.html")
    cli("report", run, "--no-transcripts", "--out", "shared")
    texts = [unpacked("shared/report.html"), *(path.read_text() for path in Path("shared").iterdir())]
    assert not [text for text in texts if "secret_" in text]


def test_a_run_with_no_follow_ups_has_no_part_or_control_for_them(cli, visit):
    cli("report", store("plain", series("a", "+s")))
    page = visit("plain/report.html")
    assert "follow-up" not in page.inner_text("body").lower()
    assert page.locator("#follow-ups, #user-follow_up_minutes, #user-rereview_share").count() == 0
