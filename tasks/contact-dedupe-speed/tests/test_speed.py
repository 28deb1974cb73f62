import random
import string
import sys
from dataclasses import replace

import pytest
from cardfile import Cluster, Contact, Link, Matcher, Settings, Suggestion, find_duplicates, preview_import


class Counting(Matcher):
    def __init__(self, contacts):
        super().__init__()
        self.left = 4 * len(contacts)

    def compare(self, earlier, later):
        self.left -= 1
        assert self.left >= 0, "too many comparisons"
        return super().compare(earlier, later)


class Picky(Matcher):
    def compare(self, earlier, later):
        if (int(earlier.id) + 2 * int(later.id)) % 5 < 2:
            return None
        return super().compare(earlier, later)


def all_pairs_clusters(book, matcher, apart):
    matches = [(i, j, matcher.compare(book[i], book[j])) for j in range(len(book)) for i in range(j)]
    group = [{i} for i in range(len(book))]
    links = []
    for _, i, j, reason in sorted((-m.score, i, j, m.reason) for i, j, m in matches if m):
        both = group[i] | group[j]
        ids = {book[k].id for k in both}
        born = {book[k].birthday for k in both if len(book[k].birthday) == 10}
        if j not in group[i] and len(born) < 2 and not any(set(pair) <= ids for pair in apart):
            links.append((i, Link(book[i].id, book[j].id, reason)))
            for k in both:
                group[k] = both
    return [
        Cluster(tuple(book[k].id for k in sorted(g)), tuple(link for k, link in links if k in g))
        for i, g in enumerate(group)
        if len(g) > 1 and i == min(g)
    ]


def all_pairs_preview(book, rows, matcher):
    book, result = list(book), []
    for row in rows:
        found = [(-m.score, i, m.reason) for i, card in enumerate(book) if (m := matcher.compare(card, row))]
        if found:
            _, i, reason = min(found)
            result.append(Suggestion(row.id, book[i].id, reason))
        else:
            result.append(Suggestion(row.id))
            book.append(row)
    return result


NAMES = [
    ("", ""), ("?", "-"), ("Sam", "Qz"), ("Samuel", "Qz"), ("Samantha", "Qz"), ("Qz", "Sam"), ("Sam", "Zq"),
    ("abc", "de"), ("bac", "de"), ("xbc", "de"), ("bcd", "ex"), ("ÀB", "cde"), ("", "abcd"), ("x", ""), ("", "y"),
]  # fmt: skip
EMAILS = ["u1@example.com", "U1+a@mail.example.com", "u2@example.com", "info@example.com", "info@example.com", "n/a"]
PHONES = ["555 0100", "020 555 0100", "+44 20 555 0100 x12", "030 555 0100", "50100", "555 0199"]
SETTINGS = {
    "default": Settings(),
    "loose": Settings(max_typos=2, min_phone_digits=5),
    "strict": Settings(max_typos=0, min_phone_digits=9, shared_mailboxes=frozenset({"u1"})),
    "reordered": Settings(scores=(("birthday", 50), ("address", 90), ("email", 50), ("phone", 70))),
}


@pytest.mark.parametrize("kind", [Matcher, Picky])
@pytest.mark.parametrize("name", SETTINGS)
def test_results_are_unchanged(name, kind):
    rng = random.Random(name + kind.__name__)
    matcher = kind(SETTINGS[name])
    for _ in range(4):
        book = [
            Contact(
                str(number),
                *rng.choice(NAMES),
                emails=tuple(rng.sample(EMAILS, rng.choice([0, 0, 1, 2]))),
                phones=tuple(rng.sample(PHONES, rng.choice([0, 1, 1, 2]))),
                postcode=rng.choice(["", "AB1 2", "ab12"]),
                birthday=rng.choice(["", "", "--03-04", "--03-04", "1980-03-04", "1981-03-04"]),
            )
            for number in rng.sample(range(100), 11)
        ]
        book += [replace(rng.choice(book), id=str(100 + i)) for i in range(3)]
        rng.shuffle(book)
        apart = [tuple(card.id for card in rng.sample(book, 2)) for _ in range(2)]
        assert find_duplicates(book, matcher, apart) == all_pairs_clusters(book, matcher, apart)
        assert preview_import(book[:5], book[5:], matcher) == all_pairs_preview(book[:5], book[5:], matcher)


def test_near_miss_does_not_jump_the_queue():
    common = {"phones": ("555 0100",), "postcode": "AB1"}
    book = [
        Contact("1", "abc", "de", **common),
        Contact("2", "bcd", "ex", **common),
        Contact("3", "abc", "de", phones=("020 555 0100",), postcode="AB1"),
        Contact("4", "abc", "de", phones=("030 555 0100",), postcode="AB1"),
    ]
    for cards in (book, book[::-1]):
        assert find_duplicates(cards) == all_pairs_clusters(cards, Matcher(), [])
        assert preview_import(cards[1:], cards[:1]) == all_pairs_preview(cards[1:], cards[:1], Matcher())


def campus(size):
    rng = random.Random(3)
    shared = {"emails": ("info@example.com",), "phones": ("555 0100",), "postcode": "AB1", "birthday": "1900-01-01"}
    people = [
        Contact(f"p{i}", *("".join(rng.choices(string.ascii_lowercase, k=4)) for _ in range(2)), **shared)
        for i in range(size)
    ]
    return people, [replace(card, id=f"d{i}", given=card.given[1:]) for i, card in enumerate(people[: size // 4])]


def test_campus():
    people, again = campus(80)
    clusters = find_duplicates(people + again, Counting(people + again))
    assert [cluster.ids for cluster in clusters] == [(f"p{i}", f"d{i}") for i in range(20)]
    preview = preview_import(people, again, Counting(people + again))
    assert preview == [Suggestion(f"d{i}", f"p{i}", "phone") for i in range(20)]


@pytest.mark.parametrize("reason", ["email", "address"])
def test_sync_loop(reason):
    emails = ("u1@example.com",) if reason == "email" else ()
    book = [Contact(str(i), "abc", "de", emails, (f"555 {i:04}",), "AB1") for i in range(50)]
    links = tuple(Link("0", card.id, reason) for card in book[1:])
    assert find_duplicates(book, Counting(book)) == [Cluster(tuple(card.id for card in book), links)]
    preview = preview_import(book[:25], book[25:], Counting(book))
    assert preview == [Suggestion(card.id, "0", reason) for card in book[25:]]


def test_sync_loop_over_two_people():
    book = [Contact(str(i), emails=(f"u1+{i}@example.com",), birthday=f"{1960 + i % 2 * 30}-03-04") for i in range(60)]
    clusters = find_duplicates(book, Counting(book))
    assert [cluster.ids for cluster in clusters] == [tuple(card.id for card in book[k::2]) for k in (0, 1)]


def calls(function, *args, limit):
    count = 0

    def tick(frame, event, arg):
        nonlocal count
        count += 1
        assert count < limit, "the work grows too fast"

    previous = sys.gettrace()
    sys.settrace(tick)
    try:
        function(*args)
    finally:
        sys.settrace(previous)
    return count


@pytest.mark.parametrize("entry", ["clusters", "preview"])
def test_work_grows_in_proportion(entry):
    def run(people, again):
        return find_duplicates(people + again) if entry == "clusters" else preview_import(people, again)

    small = calls(run, *campus(12), limit=10**6)
    calls(run, *campus(120), limit=small * 20)
