from cardfile import Cluster, Contact, Link, Suggestion, find_duplicates, preview_import

A = Contact("a", emails=("u1@example.com",))
B = Contact("b", emails=("U1+news@example.com",))


def test_same_email():
    assert find_duplicates([A, B]) == [Cluster(("a", "b"), (Link("a", "b", "email"),))]


def test_keep_apart():
    assert find_duplicates([A, B], keep_apart=[("b", "a")]) == []


def test_rows_can_match_each_other():
    assert preview_import([], [A, B]) == [Suggestion("a"), Suggestion("b", "a", "email")]
