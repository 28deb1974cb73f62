from gridprint import truncate, wrap


def test_wrap():
    assert wrap("one two three", 7) == ["one two", "three"]


def test_truncate():
    assert truncate("abcdef", 4) == "abc…"
