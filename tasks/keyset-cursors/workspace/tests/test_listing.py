from partsbin import db, listing, stock


def test_unknown_prices_go_last():
    conn = db.connect()
    for cents in [None, 5, 9]:
        stock.add(conn, "bolt", pack_cents=cents)
    assert [p.id for p in listing.by_offset(conn, sort="price").items] == [2, 3, 1]
    assert [p.id for p in listing.by_offset(conn, sort="-price").items] == [3, 2, 1]
