import json
import random

import pytest
from fetchkeep import Client, FakeClock, Headers, Request, Response

URL = "https://example.com/a"
CC = "Cache-Control"


def scripted(*replies, **options):
    queue, sent = list(replies), []

    def origin(request):
        sent.append(request)
        reply = queue.pop(0)
        return reply() if callable(reply) else reply

    return Client(origin, FakeClock(), **options), sent


def test_304_merges_headers():
    client, sent = scripted(
        Response(200, {"ETag": "a", "Last-Modified": "then", "Link": "0", "Content-Length": "2", "Age": "90"}, b"hi"),
        Response(304, [("link", "1"), ("Link", "2"), ("content-length", "0"), (CC, "max-age=5")]),
    )
    client.get(URL)
    request = Request("GET", URL)
    client.send(request).headers.set("Link", "mine")
    assert list(request.headers) == []
    assert [sent[1].headers.get(n) for n in ("If-None-Match", "If-Modified-Since")] == ["a", "then"]
    hit = client.get(URL)
    assert [hit.headers.get(n) for n in ("Link", "Content-Length", "Age")] == ["1, 2", "2", "0"]
    assert (hit.status, hit.body, client.stats.revalidated) == (200, b"hi", 1)


def test_purge_during_revalidation():
    def reply():
        client.purge(URL)
        return Response(304, {CC: "max-age=5"})

    client, _ = scripted(Response(200, {"ETag": "a"}, b"hi"), reply)
    client.get(URL)
    assert (client.get(URL).body, client.size) == (b"hi", 0)


def test_defaults_changed_while_waiting():
    def reply():
        client.default_headers.set("Lang", "fr")
        return Response(200, {CC: "max-age=5", "Vary": "Lang"}, b"en")

    client, _ = scripted(reply, Response(200, {}, b"fr"), default_headers={"Lang": "en"})
    assert [client.get(URL, h).body for h in ({}, {}, {"Lang": "en"})] == [b"en", b"fr", b"en"]


def test_our_validators_are_not_matched():
    client, _ = scripted(Response(200, {"ETag": "a", "Vary": "If-None-Match"}), Response(304, {CC: "max-age=5"}))
    for _ in range(3):
        client.get(URL)
    assert client.stats.hits == 1


def test_old_snapshot():
    client, _ = scripted()
    client.load(json.dumps({"entries": [{"url": URL, "received": 0, "headers": [[CC, "max-age=5"]], "body": "aGk="}]}))
    assert client.get(URL, {"Lang": "en"}).body == b"hi"


def test_snapshot_keeps_both_orders():
    client, _ = scripted(*(Response(200, {CC: "max-age=5", "Vary": n}, n.encode()) for n in "AB"))
    for headers in ({"A": "1"}, {"B": "1"}, {"A": "1"}):
        client.get(URL, headers)
    for _ in range(2):
        text = client.dump()
        client, _ = scripted()
        client.load(text)
    assert client.get(URL, {"A": "1", "B": "1"}).body == b"B"


def weight(entry):
    return len(entry["body"]) + sum(len(k) + len(v) for k, v in entry["headers"].items())


def random_headers(rng, tag):
    options = {
        CC: ["max-age=9", "max-age=30", "max-age=30", "max-age=30", "no-cache", "no-store", None],
        "Vary": ["A", "A", "b", "b", "B , a", "a,", "A, *", None],
        "ETag": [tag, tag, None],
        "Age": ["8", None, None],
    }
    return {k: v for k, values in options.items() if (v := rng.choice(values))}


def play(seed):
    rng, clock, budget = random.Random(seed), FakeClock(), 260
    held, sent, replies = [], [], []

    def origin(request):
        sent.append(request.headers.get("If-None-Match"))
        return replies[-1]

    client = Client(origin, clock, budget, {"A": "1"})
    for tick in range(90):
        clock.advance(rng.choice([0, 0, 0, 3]))
        url, roll = URL + rng.choice("xxy"), rng.random()
        sent.clear()
        if roll < 0.03:
            replies.append(Response(204))
            client.send(Request("PUT", url))
            held = [e for e in held if e["url"] != url]
        elif roll < 0.1:
            text, client = client.dump(), Client(origin, clock, budget, {"A": "1"})
            client.load(text)
        elif roll < 0.14:
            replies.append(Response(304))
            assert client.get(url, {"If-None-Match": "own"}).status == 304
            assert sent == ["own"]
        else:
            own = {n: v for n in "AB" if (v := rng.choice([None, "", "1", "2"])) is not None}
            full = {"A": "1", **own}
            matches = [e for e in held if e["url"] == url and all(full.get(n) == v for n, v in e["vary"].items())]
            entry = max(matches, key=lambda e: e["tick"], default=None)
            if entry and clock.now() < entry["expires"]:
                assert (client.get(url, own).body, sent) == (entry["body"], [])
                entry["used"] = tick
                continue
            tag = entry["headers"].get("ETag") if entry else None
            status = rng.choice([200, 200, 503] + [304] * 4 * bool(tag))
            headers = random_headers(rng, f"t{tick}")
            body = b"" if status == 304 else str(tick).encode() * rng.choice([1, 2, 5, 9, 20, 150])
            replies.append(Response(status, Headers(headers), body))
            if status == 304:
                status, body = 200, entry["body"]
                headers = {k: v for k, v in entry["headers"].items() if k != "Age"} | headers
            got = client.get(url, own)
            assert (got.status, got.body, sent) == (status, body, [tag])
            if status == 200:
                held = [e for e in held if e not in matches]
                names = headers.get("Vary", "").upper().replace(",", " ").split()
                left = int(headers.get(CC, "").partition("=")[2] or 0) - int(headers.get("Age", 0))
                new = {"url": url, "body": body, "headers": headers, "tick": tick, "used": tick}
                new |= {"expires": clock.now() + left, "vary": {n: full.get(n) for n in names}}
                allowed = "*" not in names and headers.get(CC) != "no-store" and weight(new) <= budget
                if allowed and (left > 0 or "ETag" in headers):
                    held.append(new)
                while sum(map(weight, held)) > budget:
                    held.remove(min(held, key=lambda e: e["used"]))
        assert client.size == sum(map(weight, held))


@pytest.mark.parametrize("batch", range(3))
def test_random_traffic(batch):
    for seed in range(batch * 8, batch * 8 + 8):
        play(seed)


def test_failed_revalidation_is_not_a_use():
    stale = Response(200, {"ETag": "a"}, b"x" * 70)
    fresh = Response(200, {CC: "max-age=5"}, b"y" * 70)
    client, _ = scripted(stale, fresh, Response(503), fresh, fresh, max_bytes=200)
    for path in "12132":
        client.get(URL + path)
    assert client.stats.hits == 1
