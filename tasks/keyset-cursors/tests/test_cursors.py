import random
import re
import sqlite3

import pytest
from partsbin import db, jobs, listing, stock
from partsbin.errors import BadRequest

SORTS = [
    "",
    "-id",
    "name",
    "-supplier,name",
    "shelf,-price",
    "-price",
    "counted,-shelf",
    "-counted,available",
    "stocked,-name",
    "-stocked,-id,name",
    "supplier,price,-counted",
]


def add_random(conn, rng):
    stock.add(
        conn,
        rng.choice(["bolt", "Bolt", "_nut", "Écrou", "écrou", "o'ring", "10", "9"]),
        supplier_id=rng.choice([None, 1, 2, 3]),
        shelf=rng.choice([None, "", "B1", "b1", "O2"]),
        pack_cents=rng.choice([None, 0, 100, 101]),
        pack_size=rng.choice([0, 3, 3, 7]),
        on_hand=rng.choice([0, 0, 2]),
        on_order=rng.choice([0, 1]),
        minimum=2,
        counted_at=rng.choice([None, "2024-03-01T08:00:00", "2024-03-01T17:00:00", "2024-04-01T08:00:00"]),
    )


def catalogue(size=24):
    conn, rng = db.connect(), random.Random(7)
    conn.execute("INSERT INTO suppliers VALUES (1, 'north'), (2, 'NORTH'), (3, 'South')")
    for _ in range(size):
        add_random(conn, rng)
    return conn


def ids(page):
    return [part.id for part in page.items]


@pytest.mark.parametrize("sort", SORTS)
def test_both_ways_match_the_offset_list(sort):
    conn = catalogue()
    expected = listing.by_offset(conn, sort=sort, limit=200).items
    cursor = None
    for start in range(0, 24, 2):
        page = listing.by_cursor(conn, sort=sort, limit=2, after=cursor)
        assert page.items == expected[start : start + 2]
        assert (page.prev_cursor is None) == (start == 0)
        cursor = page.next_cursor
        assert start == 22 or re.fullmatch(r"[A-Za-z0-9_-]+", cursor)
    assert cursor is None
    for end in range(22, 0, -3):
        page = listing.by_cursor(conn, sort=sort, limit=3, before=page.prev_cursor)
        assert page.items == expected[max(0, end - 3) : end]
    assert page.prev_cursor is None


@pytest.mark.parametrize("sort", SORTS)
def test_random_moves_while_rows_come_and_go(sort):
    rng = random.Random(SORTS.index(sort))
    conn, archive = catalogue(), catalogue()  # nothing is ever deleted from the archive
    filters = rng.choice([None, {"q": "o"}, {"q": "o"}, {"suppliers": [1, 2]}, {"low": True, "q": "o"}])
    gone, gaps = set(), []
    for step in range(35):
        order = ids(listing.by_offset(archive, sort=sort, filters=filters, limit=200))
        live = [i for i in order if i not in gone]
        limit = rng.randint(1, 4)
        move, gap, cut, forward = {}, None, 0, True
        if gaps:
            cursor, gap = rng.choice(gaps)
            forward = rng.random() < 0.5
            move = {"after" if forward else "before": cursor}
            cut = sum(i not in gone for i in order[: order.index(gap[0]) + gap[1]])
        low, high = (cut, cut + limit) if forward else (max(0, cut - limit), cut)
        want = live[low:high]
        page = listing.by_cursor(conn, sort=sort, filters=filters, limit=limit, **move)
        assert ids(page) == want
        assert (page.prev_cursor is not None, page.next_cursor is not None) == (low > 0, high < len(live))
        if page.prev_cursor:
            gaps.append((page.prev_cursor, (want[0], 0) if want else gap))
        if page.next_cursor:
            gaps.append((page.next_cursor, (want[-1], 1) if want else gap))
        if want and rng.random() < 0.5:
            victim = rng.choice(want)
            stock.remove(conn, victim)
            gone.add(victim)
        if step % 4 == 0:
            add_random(conn, random.Random(step))
            add_random(archive, random.Random(step))


def test_way_back_from_an_empty_page():
    conn = catalogue(3)
    first = listing.by_cursor(conn, limit=2)
    stock.remove(conn, 3)
    empty = listing.by_cursor(conn, after=first.next_cursor)
    assert (empty.items, empty.next_cursor) == ([], None)
    assert ids(listing.by_cursor(conn, before=empty.prev_cursor)) == [1, 2]


def test_gap_stays_when_its_row_moves():
    conn = db.connect()
    for n in range(3):
        stock.add(conn, "bolt", on_hand=n)
    first = listing.by_cursor(conn, sort="available", limit=1)
    stock.order(conn, 1, 10)
    page = listing.by_cursor(conn, sort="available", after=first.next_cursor)
    assert (ids(page), page.prev_cursor) == ([2, 3, 1], None)


def test_spellings_of_one_list():
    conn = catalogue()
    query = {"sort": "-name", "filters": {"suppliers": [1, 9, 2], "q": "o"}}
    cursor = listing.by_cursor(conn, limit=1, **query).next_cursor
    filters = {"low": False, "q": " o ", "suppliers": (9, 2, 1, 1)}
    page = listing.by_cursor(catalogue(), sort=" -Name, -id", filters=filters, after=cursor)
    assert page.items == listing.by_offset(conn, offset=1, **query).items


def test_bad_requests():
    conn = catalogue()
    cursor = listing.by_cursor(conn, sort="name", limit=1).next_cursor
    cases = [
        {"after": cursor, "before": cursor},
        {"limit": 0},
        {"limit": 201},
        {"after": cursor, "sort": "-name"},
        {"before": cursor, "filters": {"low": True}},
    ]
    for junk in ["", "a", "é", "e30", "W10", "bnVsbA", "____", cursor[:10]]:
        cases += [{"after": junk}, {"before": junk}]
    for case in cases:
        with pytest.raises(BadRequest):
            listing.by_cursor(conn, **{"sort": "name", **case})


def test_database_does_the_seeking():
    conn, fetched = catalogue(60), []
    cursor = listing.by_cursor(conn, sort="price", limit=30).next_cursor
    conn.row_factory = lambda cur, row: fetched.append(row) or sqlite3.Row(cur, row)
    for side in ["after", "before"]:
        fetched.clear()
        assert len(listing.by_cursor(conn, sort="price", limit=3, **{side: cursor}).items) == 3
        assert len(fetched) <= 8


@pytest.mark.parametrize("pack", [1, 3, 50])
def test_restock_orders_one_pack_of_each(pack):
    conn = db.connect()
    levels = {stock.add(conn, "bolt", on_hand=n, minimum=9, pack_size=pack): n for n in [4, 0, 9, 7, 0, 2, 8, 4, 1]}
    want = sorted((i for i in levels if levels[i] < 9), key=levels.get)
    assert jobs.restock(conn, batch=2) == want
    assert [tuple(r) for r in conn.execute("SELECT part_id, quantity FROM orders ORDER BY id")] == [
        (i, pack) for i in want
    ]
