import random
import sys

import pytest
from waypost import Converter, Converters, Found, NotAllowed, NotFound, Pattern, Redirect, Router, ops


def large(size):
    router, inner = Router(), Router(ignore_case=True)
    for i in range(size):
        router.add(f"api{i}", f"/api/v2/res{i}/{{id:int}}", ["GET", "PUT"])
        router.add(f"feature{i}", f"/{{tenant}}/feature{i}/{{id}}")
        router.add(f"item{i}", f"/{{tenant}}/items/{{id:int}}/do{i}", ["POST"])
        router.add(f"repo{i}", f"/repos/{{repo:path}}/-/do{i}")
        router.add(f"view{i}", f"/repos/{{repo:path}}/view{i}/{{file:path}}")
        router.mount(f"c{i}", f"/customers/c{i}", inner)
        inner.add(f"page{i}", f"/Page{i}/{{n:int?}}")
        router.add(f"kind{i}", f"/exports/k{i:03}-{{id:int}}.csv")
        router.add(f"format{i}", f"/exports/all-{{id:int}}.f{i:03}")
        router.add(f"site{i}", f"/mirrors/s{i:03}~{{repo:path}}.git/refs")
        router.add(f"service{i}", f"/mirrors/main~{{repo:path}}.v{i:03}/refs")
        router.mount(f"hook{i}", f"/hooks/c{i:03}@{{region}}", inner)
        router.add(f"checkout{i}", "/checkout/{id:int}").enabled = i == 3
        router.mount(f"shop{i}", "/shop", inner).enabled = i == 3
    router.resolve("GET", "/customers/c0/warm")
    return router


@pytest.fixture(scope="module")
def big():
    return large(150)


CASES = {
    "GET /api/v2/res9/5": Found("api9", {"id": 5}),
    "HEAD /t/feature8/x": Found("feature8", {"tenant": "t", "id": "x"}),
    "GET /t/items/4/do7": NotAllowed(("POST",)),
    "GET /repos/a/b/-/do9": Found("repo9", {"repo": "a/b"}),
    "GET /repos/a/b/view9/c/d": Found("view9", {"repo": "a/b", "file": "c/d"}),
    "GET /customers/c9/PAGE8": Found("c9:page8", {}),
    "GET /customers/c9/page8/2/": Redirect("/customers/c9/page8/2"),
    "GET /repos/a/b/c": NotFound(),
    "GET /exports/k009-5.csv": Found("kind9", {"id": 5}),
    "GET /exports/all-5.f009": Found("format9", {"id": 5}),
    "GET /exports/k009-5.f009": NotFound(),
    "GET /mirrors/s009~a/b.git/refs": Found("site9", {"repo": "a/b"}),
    "GET /mirrors/main~a.v001/b.v009/refs": Found("service9", {"repo": "a.v001/b"}),
    "GET /hooks/c009@eu/page8": Found("hook9:page8", {"region": "eu"}),
    "GET /checkout/1": Found("checkout3", {"id": 1}),
}


@pytest.mark.parametrize("line", CASES)
def test_few_patterns_are_tried(big, line, monkeypatch):
    tried, match = [], Pattern.match
    monkeypatch.setattr(Pattern, "match", lambda *args, **kwargs: tried.append(1) or match(*args, **kwargs))
    method, path = line.split()
    assert big.resolve(method, path) == CASES[line]
    assert len(tried) <= 12
    tried.clear()
    big.allowed_methods(path)
    assert len(tried) <= 12


def steps(function, router):
    count = 0

    def tick(frame, event, arg):
        nonlocal count
        count += 1
        return tick

    previous = sys.gettrace()
    sys.settrace(tick)
    try:
        function(router)
    finally:
        sys.settrace(previous)
    return count


def lookups(router):
    for path in ("/api/v2/res3/77", "/repos/x/y/view3/z", "/customers/c3/none"):
        router.resolve("GET", path)


def churn(router):
    for template in ("/customers/new/a", "/customers/new/b"):
        router.add("new", template)
        assert router.resolve("GET", template) == Found("new", {})
    router.remove("new")
    assert router.resolve("GET", "/customers/new/b") == NotFound()


def text_around_parameters(router):
    for path in ("/exports/k003-7.csv", "/exports/all-7.f003", "/mirrors/main~a/b.v003/refs", "/hooks/c003@eu/page1"):
        assert isinstance(router.resolve("GET", path), Found)


def old_releases(router):
    assert router.resolve("GET", "/checkout/1").name == "checkout3"
    assert router.resolve("GET", "/shop/page1").name == "shop3:page1"


def rollback(router):
    for enabled, name in ((True, "checkout1"), (False, "checkout3")):
        router.entry("checkout1").enabled = enabled
        assert router.resolve("GET", "/checkout/1").name == name


@pytest.mark.parametrize("function", [lookups, churn, text_around_parameters, old_releases, rollback])
def test_work_does_not_grow_with_the_table(big, function):
    function(large(5))  # fills the regex cache
    limit = 2 * steps(function, large(5))
    assert steps(function, big) <= limit


def test_converter_registered_again_through_a_shared_registry():
    shared = Converters()
    routers = [Router(converters=shared), Router(converters=shared)]
    for router in routers:
        router.add("doc", "/docs/{id:slug}/edit")
        assert router.resolve("GET", "/docs/a/b/edit") == NotFound()
    shared.register("slug", Converter(r"[a-z/]+", spans=True))
    for router in routers:
        assert router.resolve("GET", "/docs/a/b/edit") == Found("doc", {"id": "a/b"})


def test_replacing_keeps_the_place_and_removing_loses_it():
    router = Router()
    router.add("first", "/old")
    router.add("second", "/{x}")
    router.add("first", "/new")
    assert [router.resolve("GET", path).name for path in ("/new", "/old")] == ["first", "second"]
    router.remove("first")
    router.add("first", "/new")
    assert router.resolve("GET", "/new").name == "second"
    assert ops.listing(router) == ["GET /{x}", "GET /new"]
    ops.promote(router, "first")
    assert router.resolve("GET", "/new").name == "first"


def test_entries_that_have_left_the_router_do_not_affect_it():
    router = Router()
    replaced, removed = router.add("a", "/old"), router.add("b", "/gone")
    router.resolve("GET", "/old")
    router.add("a", "/new")
    router.remove("b")
    for enabled in (False, True):
        replaced.enabled = removed.enabled = enabled
        assert router.resolve("GET", "/new") == Found("a", {})
        assert router.resolve("GET", "/old") == router.resolve("GET", "/gone") == NotFound()


def test_converter_registered_while_a_route_is_off():
    router = Router()
    route = router.add("doc", "/v{id:slug}.txt")
    route.enabled = False
    router.converters.register("slug", Converter(r"[a-z/]+", spans=True))
    assert router.resolve("GET", "/va/b.txt") == NotFound()
    route.enabled = True
    assert router.resolve("GET", "/va/b.txt") == Found("doc", {"id": "a/b"})


@pytest.mark.parametrize(
    ("template", "path", "value"),
    [
        ("/Q{x}.CSV", "/Qa.CSV", "a"),
        ("/Q{x}.CSV", "/qa.csv", None),
        ("/ß{x}ß", "/ßaß", "a"),
        ("/a%20{x}", "/a%2520b", "b"),
        ("/ab{x:path}ba", "/aba", None),
        ("/ab{x:path}ba", "/abba", ""),
        ("/ab{x:path}ba", "/ab/ba", "/"),
        ("/a{x}b", "/a%2Fb", "/"),
    ],
    ids=["case", "other-case", "sharp-s", "percent", "overlap", "empty", "two-segments", "encoded-slash"],
)
def test_text_around_a_parameter_matches_as_before(template, path, value):
    router = Router(ignore_case=True)
    router.add("r", template)
    assert router.resolve("GET", path) == (NotFound() if value is None else Found("r", {"x": value}))


def scan(router, segments):
    for entry in router.entries():
        if entry.enabled and (found := entry.pattern.match(segments)):
            if hasattr(entry, "router"):
                for name, methods, params in scan(entry.router, found[1]):
                    yield f"{entry.name}:{name}", methods, found[0] | params
            else:
                yield entry.name, entry.methods, found[0]


def expected(router, method, path, redirect=True):
    segments = [{"a%2Fb": "a/b", "%61": "a"}.get(segment, segment) for segment in path[1:].split("/")]
    matches = list(scan(router, segments))
    for wanted in (method, "GET" if method == "HEAD" else method):
        for name, methods, params in matches:
            if wanted in methods:
                return Found(name, params)
    if matches:
        allow = {m for _, methods, _ in matches for m in methods}
        return NotAllowed(tuple(sorted(allow | ({"HEAD"} if "GET" in allow else set()))))
    other = path[:-1] if path.endswith("/") else path + "/"
    if redirect and other and isinstance(expected(router, method, other, False), Found):
        return Redirect(other)
    return NotFound()


WORDS = ["a", "a", "b", "A", "7", "", "ß", "SS", "a%2Fb", "%61", "q7"]
PARAMETERS = ["{p}", "{n:int}", "{rest:path}", "q{n:int}", "{s:slug}", "{f:path}7"]
ENDINGS = ["", "", "", "/{o:int?}", "/{o?}/{more:path?}"]


@pytest.mark.parametrize("seed", range(6))
def test_answers_are_those_of_a_scan_while_the_table_changes(seed):
    rng = random.Random(seed)
    shared = Converters()
    routers = [Router(ignore_case=bool((seed + i) % 2), converters=shared) for i in range(3)]
    for _ in range(70):
        level = rng.randrange(3)
        router, name, action = routers[level], f"r{rng.randrange(9)}", rng.random()
        template = "".join("/" + rng.choice(WORDS + PARAMETERS) for _ in range(rng.randrange(3))) + rng.choice(ENDINGS)
        if action < 0.5 or not router.entries():
            router.add(name, template, rng.sample(["GET", "HEAD", "PUT"], rng.randint(1, 2)), rng.choice([0, 0, 1]))
        elif action < 0.7 and level < 2:
            router.mount(name, template, routers[level + 1])
        elif action < 0.8:
            router.remove(rng.choice(router.entries()).name)
        elif action < 0.9:
            rng.choice(router.entries()).priority += rng.choice([-1, 1])
        elif action < 0.95:
            rng.choice(router.entries()).enabled ^= True
        else:
            shared.register("slug", Converter(r"[a-z/]*", spans=rng.random() < 0.6))
        for _ in range(4):
            method = rng.choice(["GET", "HEAD", "PUT"])
            path = "/" + "/".join(rng.choices(WORDS, k=rng.randint(1, 4)))
            assert routers[0].resolve(method, path) == expected(routers[0], method, path)
        assert routers[0].allowed_methods(path) == getattr(expected(routers[0], "TRACE", path), "allow", ())
