from edgelog import parse_line, summarize

LINE = '192.0.2.4 [2024-03-11T02:14:07+00:00] "GET /pricing?plan=a HTTP/1.1" 200 5120 "uptime-probe/2"\n'


def test_parses_a_line():
    entry = parse_line(LINE)
    assert (entry.method, entry.path, entry.status, entry.size) == ("GET", "/pricing", 200, 5120)


def test_cut_off_line_is_listed():
    summary = summarize([LINE, LINE[:50], LINE])
    assert (summary.requests, summary.unreadable) == (2, [2])
