from bundler import Entry
from bundler.manifest import parse


def test_parse():
    lines = ["# order 7", "a.pdf https://example.com/a ?"]
    assert list(parse(lines)) == [Entry("a.pdf", "https://example.com/a", True)]
