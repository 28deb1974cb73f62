from datetime import UTC, datetime

import pytest
from edgelog import MalformedLine, parse_line, summarize
from edgelog.__main__ import main


def line(target="/", status="200", size="10", agent="probe/2", stamp="2024-03-11T02:14:07+00:00"):
    return f'192.0.2.4 [{stamp}] "GET {target} HTTP/1.1" {status} {size} "{agent}"\n'


def test_plain_line():
    entry = parse_line(line("/search?q=tea pot [new]", "304", "-", "app/4 (phone)"))
    assert (entry.client, entry.method, entry.target) == ("192.0.2.4", "GET", "/search?q=tea pot [new]")
    assert (entry.status, entry.size, entry.agent) == (304, 0, "app/4 (phone)")
    assert entry.time == datetime(2024, 3, 11, 2, 14, 7, tzinfo=UTC)


def test_quotes_in_the_target():
    entry = parse_line(line(r"/search?q=\"red kettle\" sale"))
    assert (entry.target, entry.status, entry.size) == ('/search?q="red kettle" sale', 200, 10)


@pytest.mark.parametrize(
    ("logged", "original"),
    [
        pytest.param(r"bot \"v2\"", 'bot "v2"', id="quotes"),
        pytest.param(r"dir\\", "dir\\", id="trailing-backslash"),
        pytest.param(r"a\\\"b", r"a\"b", id="backslash-then-quote"),
        pytest.param(r"a\x1b[0m", r"a\x1b[0m", id="other-escape"),
        pytest.param("", "", id="empty"),
    ],
)
def test_agent_holds_the_original_text(logged, original):
    assert parse_line(line(agent=logged)).agent == original


@pytest.mark.parametrize(
    "bad",
    [
        pytest.param(line(status="2x0"), id="status"),
        pytest.param(line(size="10.0.2"), id="size"),
        pytest.param(line(stamp="2024-03-1192.0.2.9"), id="timestamp"),
        pytest.param(line()[:45], id="cut-off"),
        pytest.param(line(agent="probe\\"), id="cut-after-escaped-quote"),
        pytest.param(line(agent="probe\\")[:-2], id="cut-inside-escape"),
    ],
)
def test_unreadable_line(bad):
    with pytest.raises(MalformedLine):
        parse_line(bad)
    summary = summarize([line(), "\n", bad, line()])
    assert (summary.requests, summary.bytes_sent, summary.unreadable) == (2, 20, [3])


def test_report(tmp_path, capsys):
    log = tmp_path / "edge.log"
    log.write_text(line(r"/search?q=\"a b\" c") + line("/search?q=d", "502") + line(status="?"), encoding="utf-8")
    assert main([str(log)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "2 requests, 20 bytes, 1 server errors",
        "     2  /search",
        "unreadable lines: 3",
    ]
