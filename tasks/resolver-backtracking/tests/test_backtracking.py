import operator
import random

import pytest
from pinlock import Index, Resolver, Unresolvable


def make(*releases):
    index = Index()
    for release in releases:
        index.publish(*release)
    return index


def test_reported_crash():
    index = make(
        ("client", "1.0", [], {"ws": ["frames"]}),
        ("frames", "1.0"),
        ("dashboard", "1.0"),
        ("dashboard", "2.0", ["livefeed"]),
        ("livefeed", "1.0", ["client[ws]", "codec>=3"]),
        ("codec", "2.0"),
    )
    lock = Resolver(index).resolve(["client", "dashboard"])
    assert lock.render() == "client==1.0  # via <project>\ndashboard==1.0  # via <project>\n"


def test_cycle_of_extras_goes_with_the_release_that_asked():
    index = make(
        ("a", "1", [], {"x": ["a[y]"], "y": ["a[x]", "c"]}), ("b", "1"), ("b", "2", ["a[x]", "gone"]), ("c", "1")
    )
    assert Resolver(index).resolve(["a", "b"]).versions() == {"a": "1", "b": "1"}


def test_requirement_shared_by_a_release_and_its_extra_stays():
    index = make(("a", "1", ["c"], {"x": ["c"]}), ("b", "1"), ("b", "2", ["a[x]", "gone"]), ("c", "1"), ("c", "2"))
    assert Resolver(index).resolve(["a", "b"]).versions() == {"a": "1", "b": "1", "c": "2"}


def test_prerelease_permission_is_withdrawn():
    index = make(("a", "1", ["c"]), ("a", "2", ["c>=2rc1", "gone"]), ("c", "1"), ("c", "2rc1"))
    assert Resolver(index).resolve(["a"]).versions() == {"a": "1", "c": "1"}


def test_yanked_permission_is_withdrawn():
    index = make(("a", "1", ["c"]), ("a", "2", ["c==2", "gone"]), ("c", "1"), ("c", "2", [], None, True))
    assert Resolver(index).resolve(["a"]).versions() == {"a": "1", "c": "1"}


def test_release_that_failed_in_one_branch_works_in_another():
    index = make(("a", "1", ["b"]), ("a", "2", ["b", "c<2"]), ("b", "1", ["c>=2"]), ("c", "1"), ("c", "2"))
    assert Resolver(index).resolve(["a"]).versions() == {"a": "1", "b": "1", "c": "2"}


def test_one_project_does_not_affect_the_next():
    resolver = Resolver(make(("a", "1"), ("a", "2", ["c>1"]), ("c", "2rc1")))
    assert resolver.resolve(["a"]).versions() == {"a": "1"}
    assert resolver.resolve(["a"], {"c": "2rc1"}).versions() == {"a": "2", "c": "2rc1"}
    assert resolver.resolve(["a", "c>=2rc1"]).versions() == {"a": "2", "c": "2rc1"}


def test_only_what_is_tried_is_fetched():
    index = make(("a", "1"), ("a", "2"), ("a", "3", ["gone"]))
    Resolver(index).resolve(["a"])
    assert [r[2] for r in index.requests if r[0] == "metadata"] == ["3", "2"]


VERSIONS = ["1", "2rc1", "2", "3", "4rc1"]
OPS = {">=": operator.ge, "<": operator.lt, "==": operator.eq, "!=": operator.ne}
NAMES = "abcde"


def text(requirement):
    name, extra, op, bound = requirement
    return name + (f"[{extra}]" if extra else "") + (op + bound if op else "")


def accepts(requirement, version):
    _, _, op, bound = requirement
    return not op or OPS[op](VERSIONS.index(version), VERSIONS.index(bound))


def model(world, roots, previous, pins):
    edges = [("<project>", r) for r in roots]
    edges += [(f"{n}=={v}", r) for n, v in pins.items() for r in world[n][v][0]]
    for _, (name, extra, _, _) in edges:
        if name in pins:
            for r in world[name][pins[name]][1].get(extra, ()):
                if (edge := (f"{name}=={pins[name]}", r)) not in edges:
                    edges.append(edge)
    if any(r[0] in pins and not accepts(r, pins[r[0]]) for _, r in edges):
        return None
    options = {}
    for name in {r[0] for _, r in edges} - set(pins):
        on = [r for _, r in edges if r[0] == name]
        pre = any(r[2] not in ("", "!=") and "rc" in r[3] for r in on)
        exact = any(r[2] == "==" for r in on)
        fits = [v for v in reversed(VERSIONS) if v in world[name] and all(accepts(r, v) for r in on)]
        options[name] = [v for v in fits if v == previous.get(name)] + [
            v for v in fits if v != previous.get(name) and (pre or "rc" not in v) and (exact or not world[name][v][2])
        ]
    if not options:
        return {
            name: (
                version,
                sorted({o for o, r in edges if r[0] == name}),
                {x: who for x in "xy" if (who := sorted({o for o, r in edges if r[:2] == (name, x)}))},
            )
            for name, version in pins.items()
        }
    name = min(options, key=lambda n: (len(options[n]), n))
    for version in options[name]:
        if found := model(world, roots, previous, {**pins, name: version}):
            return found
    return None


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_the_readme(seed):
    rng = random.Random(seed)

    def some(low, high):
        return [
            (rng.choice(NAMES), rng.choice(["", "x", "y"]), rng.choice(["", "", "", *OPS]), rng.choice(VERSIONS))
            for _ in range(rng.randint(low, high))
        ]

    for _ in range(20):
        world = {
            name: {
                v: (some(0, 2), {"x": some(0, 2), "y": some(0, 1)}, rng.random() < 0.2) for v in rng.sample(VERSIONS, 4)
            }
            for name in NAMES
        }
        index = Index()
        for name, releases in world.items():
            for version, (requires, extras, yanked) in releases.items():
                extras = {x: [text(r) for r in rs] for x, rs in extras.items()}
                index.publish(name, version, [text(r) for r in requires], extras, yanked)
        resolver = Resolver(index)
        for _ in range(4):
            roots, previous = some(1, 3), {rng.choice(NAMES): rng.choice(VERSIONS)}
            try:
                lock = resolver.resolve([text(r) for r in roots], previous)
                got = {name: (e.version, e.via, e.extras) for name, e in lock.entries.items()}
            except Unresolvable:
                got = None
            assert got == model(world, roots, previous, {})
        assert len(index.requests) == len(set(index.requests))
