from fetchkeep import Client, FakeClock, Response


def test_fresh_then_stale():
    clock = FakeClock()
    client = Client(lambda request: Response(200, {"Cache-Control": "max-age=10"}, b"x"), clock)
    for _ in range(3):
        assert client.get("https://example.com/a").body == b"x"
        clock.advance(5)
    assert (client.stats.hits, client.stats.misses) == (1, 2)
