from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from harness.formatting import percent
from harness.report import print_summary, write_reports
from harness.report.formats import html
from harness.report.formats.markdown import render_markdown
from tests.support.episodes import ranking_of, series

NAME = "</script><img src=x> a|b [bold]*c* @team"
ERROR = "\x1b[2J\x00]]> <b>"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_text_stays_text_in_every_format(tmp_path, capsys):
    ranking = ranking_of(series(NAME, "++e", error=ERROR) + series("other", "+s+"))
    write_reports(ranking, tmp_path)
    print_summary(ranking.summary)

    terminal = capsys.readouterr().out
    assert NAME in terminal and "\x1b" not in terminal
    page = Page((tmp_path / "report.html").read_text())
    assert NAME in page.text and "img" not in page.tags
    junit = ElementTree.parse(tmp_path / "junit.xml")
    assert junit.find(".//testcase[error]").get("name") == NAME
    markdown = (tmp_path / "summary.md").read_text()
    assert "<" not in markdown and "a\\|b" in markdown and "@team" not in markdown and "\x00" not in markdown


def test_an_unknown_price_is_shown_as_unknown(tmp_path):
    write_reports(ranking_of(series("a", "+")), tmp_path)
    assert "| 100% | unknown |" in (tmp_path / "summary.md").read_text()


def test_a_rate_is_not_rounded_to_perfection():
    assert [percent(rate) for rate in (0, 0.001, 0.5, 0.999, 1, None)] == [
        "0%",
        "<1%",
        "50%",
        ">99%",
        "100%",
        "unknown",
    ]


def test_the_controls_are_left_out_of_a_page_that_they_would_take_over_its_size(monkeypatch):
    ranking = ranking_of(series("a", "++s") + series("b", "+s+"))
    whole = html.render_html(ranking, (), transcripts=True)
    monkeypatch.setattr(html, "MAX_BYTES", len(whole.encode()) - 1)
    smaller = html.render_html(ranking, (), transcripts=True)
    assert 'id="controls"' in whole and 'id="controls"' not in smaller
    assert len(smaller.encode()) <= html.MAX_BYTES


@pytest.mark.parametrize(
    ("slow_seconds", "sentence"),
    [
        (64.5, "fast saves 4.5 seconds of waiting a task. One extra failure in 400 tasks would cancel that."),
        (660, "fast saves 10 minutes of waiting a task. 33.3 extra failures in 100 tasks would cancel that."),
        (3660, "fast saves 60 minutes of waiting a task. Even failing every task would not cancel that."),
    ],
)
def test_a_shorter_wait_is_weighed_against_failures_in_words(slow_seconds, sentence):
    summary = ranking_of(series("slow", "+", slow_seconds) + series("fast", "+", 60)).summary
    assert sentence in render_markdown(summary, full=True)
