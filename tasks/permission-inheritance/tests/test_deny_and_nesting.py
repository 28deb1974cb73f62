import json

import gatehouse
import pytest

U1, U2, U3 = USERS = ("user:1", "user:2", "user:3")
ALL, ENG, TEMPS, OPS = GROUPS = ("group:all", "group:eng", "group:temps", "group:ops")
PATHS = ("/", "/a", "/a/b", "/a/b/c", "/z")
ACTIONS = ("read", "write", "admin")


@pytest.fixture
def access():
    """all > eng > temps > user 1; user 2 is in eng and user 3 in ops."""
    access = gatehouse.Access()
    for principal in USERS + GROUPS:
        access.create_principal(principal)
    for group, member in [(TEMPS, U1), (ENG, U2), (OPS, U3), (ENG, TEMPS), (ALL, ENG)]:
        access.add_member(group, member)
    for path in PATHS[1:]:
        access.create_resource(path)
    return access


def answers(access):
    """Everything permitted, having checked that all four ways of asking agree. Leaves the cache full."""
    permitted = set()
    for action in ACTIONS:
        for path in PATHS:
            users = [user for user in USERS if access.check(user, action, path)]
            assert access.who_can(action, path) == users
            for user in USERS:
                rule = access.explain(user, action, path)
                assert (rule is not None and rule.effect == "allow") == (user in users)
            permitted |= {(user, action, path) for user in users}
        for user in USERS:
            assert access.visible(user, action) == [path for path in PATHS if (user, action, path) in permitted]
    return permitted


def may(access, user, path):
    permitted = answers(access)
    return " ".join(action for action in ACTIONS if (user, action, path) in permitted)


PRECEDENCE = {
    "nested-allow": ([("allow", ALL, "write", "/")], "read write"),
    "deny-spares-weaker": ([("allow", ALL, "admin", "/"), ("deny", TEMPS, "write", "/a")], "read"),
    "deny-covers-stronger": ([("allow", ALL, "admin", "/"), ("deny", TEMPS, "read", "/a")], ""),
    "deny-grants-nothing": ([("deny", U1, "admin", "/a")], ""),
    "nearer-allow": ([("deny", U1, "read", "/a"), ("allow", ALL, "write", "/a/b")], "read write"),
    "nearer-deny": ([("allow", U1, "admin", "/a"), ("deny", ALL, "read", "/a/b")], ""),
    "user-beats-group": ([("deny", TEMPS, "read", "/a"), ("allow", U1, "write", "/a")], "read write"),
    "groups-rank-equally": ([("deny", ALL, "write", "/a"), ("allow", TEMPS, "admin", "/a")], "read"),
    "deny-then-allow": ([("deny", U1, "write", "/a"), ("allow", U1, "write", "/a")], "read"),
    "allow-then-deny": ([("allow", U1, "write", "/a"), ("deny", U1, "write", "/a")], "read"),
    "silent-user-rule": ([("allow", U1, "read", "/a"), ("allow", ENG, "write", "/a")], "read write"),
    "silent-nearer-rule": ([("allow", ALL, "write", "/"), ("deny", U1, "admin", "/a/b")], "read write"),
}


@pytest.mark.parametrize("case", PRECEDENCE)
def test_precedence(access, case):
    rules, expected = PRECEDENCE[case]
    for effect, *rule in rules:
        answers(access)
        getattr(access, effect)(*rule)
    assert may(access, U1, "/a/b/c") == expected


def test_membership_does_not_flow_downwards(access):
    access.allow(TEMPS, "read", "/")
    assert access.who_can("read", "/a") == [U1]


def test_seal_stops_only_allows(access):
    access.deny(ENG, "write", "/")
    access.allow(U1, "admin", "/a")
    access.seal("/a/b")
    assert may(access, U1, "/a/b/c") == ""
    rule = access.explain(U1, "write", "/a/b/c")
    assert (rule.effect, rule.principal, rule.action, rule.path) == ("deny", ENG, "write", "/")
    assert access.explain(U1, "read", "/a/b/c") is None
    access.allow(TEMPS, "write", "/a/b")
    assert may(access, U1, "/a/b/c") == "read write"


def test_explain_prefers_the_users_own_rule(access):
    access.allow(ALL, "read", "/a")
    access.allow(U1, "read", "/a")
    assert access.explain(U1, "read", "/a/b").principal == U1


@pytest.mark.parametrize("member", [TEMPS, ENG, ALL])
def test_cycles_are_refused(access, member):
    access.allow(TEMPS, "read", "/")
    assert issubclass(gatehouse.CycleError, gatehouse.AccessError)
    with pytest.raises(gatehouse.CycleError):
        access.add_member(TEMPS, member)
    assert may(access, U2, "/") == ""


def test_diamond(access):
    access.allow(ALL, "read", "/")
    access.add_member(ALL, TEMPS)
    answers(access)
    access.remove_member(ENG, TEMPS)
    assert may(access, U1, "/") == "read"
    access.remove_member(ALL, TEMPS)
    assert may(access, U1, "/") == ""


CHANGES = {
    "user-joins": (("add_member", OPS, U1), "/z", "", [U2, U3]),
    "group-joins": (("add_member", OPS, ENG), "/z", "", [U3]),
    "user-leaves": (("remove_member", TEMPS, U1), "/a", "read write", [U2, U3]),
    "group-leaves": (("remove_member", ENG, TEMPS), "/a", "read write", [U2, U3]),
    "deny": (("deny", ALL, "read", "/z"), "/z", "", [U3]),
    "revoke": (("revoke", ALL, "write", "/a"), "/a", "read write", [U3]),
    "delete-middle-group": (("delete_principal", ENG), "/a", "read write", [U3]),
    "delete-top-group": (("delete_principal", ALL), "/a", "read write", [U3]),
}


@pytest.mark.parametrize("case", CHANGES)
def test_cache_is_fresh_and_stays_warm(access, case):
    (method, *arguments), path, expected, bystanders = CHANGES[case]
    access.allow(U1, "write", "/")
    access.deny(ALL, "write", "/a")
    access.deny(OPS, "read", "/z")
    assert may(access, U1, path) != expected
    getattr(access, method)(*arguments)
    misses = access.cache_stats()["misses"]
    for user in bystanders:
        access.check(user, "write", path)
    assert access.cache_stats()["misses"] == misses
    assert may(access, U1, path) == expected


def test_revoke_removes_both_effects(access):
    access.allow(U1, "write", "/a")
    access.deny(U1, "write", "/a")
    access.revoke(U1, "write", "/a")
    assert access.explain(U1, "write", "/a") is None


def test_moving_under_a_deny(access):
    access.allow(ALL, "read", "/")
    access.deny(TEMPS, "read", "/z")
    answers(access)
    access.move("/a/b", "/z")
    assert not access.check(U1, "read", "/z/b/c")
    assert access.visible(U2, under="/z/b") == ["/z/b", "/z/b/c"]


def test_recreated_group_starts_with_nothing(access):
    access.allow(ALL, "read", "/")
    access.deny(ENG, "read", "/a")
    access.delete_principal(ENG)
    assert answers(access) == set()
    access.create_principal(ENG)
    access.add_member(ENG, U3)
    assert answers(access) == set()
    assert answers(gatehouse.load(gatehouse.dump(access))) == set()
    assert access.explain(U3, "read", "/a") is None
    access.add_member(ENG, ALL)


def test_snapshot_keeps_denies_and_nesting(access):
    access.allow(ALL, "write", "/")
    access.allow(TEMPS, "admin", "/a")
    access.deny(TEMPS, "admin", "/a")
    access.deny(U2, "read", "/z")
    restored = gatehouse.load(gatehouse.dump(access))
    assert answers(restored) == answers(access)
    for each in (access, restored):
        each.remove_member(ALL, ENG)
    assert answers(restored) == answers(access)


def test_old_snapshot_loads():
    old = {
        "principals": [ENG, U1],
        "memberships": [[ENG, U1]],
        "resources": ["/a", "/a/b"],
        "sealed": ["/a/b"],
        "rules": [[ENG, "write", "/a"]],
    }
    assert gatehouse.load(json.dumps(old)).visible(U1) == ["/a"]


def test_validation(access):
    for arguments in [("user:9", "read", "/"), (U1, "read", "/absent")]:
        with pytest.raises(gatehouse.NotFound):
            access.deny(*arguments)
    with pytest.raises(gatehouse.AccessError):
        access.deny(U1, "print", "/")
    with pytest.raises(gatehouse.AccessError):
        access.add_member(U1, OPS)
    with pytest.raises(gatehouse.NotFound):
        access.add_member(ENG, "group:absent")


@pytest.fixture
def guarded(access):
    """User 1 is the only administrator of /a and below, by way of temps and eng."""
    access.allow(ENG, "admin", "/")
    access.deny(U2, "admin", "/")
    access.deny(OPS, "write", "/a/b")
    access.deny(ALL, "admin", "/z")
    access.guard("/a")
    return access


def assert_untouched(access, before):
    misses = access.cache_stats()["misses"]
    assert answers(access) == before
    assert access.cache_stats()["misses"] == misses
    assert answers(gatehouse.load(gatehouse.dump(access))) == before


LOCKOUTS = {
    "deny-below": ("deny", ALL, "read", "/a/b/c"),
    "deny-beside-allow": ("deny", ENG, "admin", "/"),
    "revoke": ("revoke", ENG, "admin", "/"),
    "join-denied-group": ("add_member", OPS, TEMPS),
    "leave": ("remove_member", ENG, TEMPS),
    "delete-group": ("delete_principal", TEMPS),
    "delete-user": ("delete_principal", U1),
    "seal-below": ("seal", "/a/b/c"),
    "move-away": ("move", "/a", "/z"),
    "move-in": ("move", "/z", "/a/b"),
    "guard": ("guard", "/"),
}


@pytest.mark.parametrize("case", LOCKOUTS)
def test_lockouts_are_refused(guarded, case):
    method, *arguments = LOCKOUTS[case]
    before, stats = answers(guarded), dict(guarded.cache_stats())
    assert issubclass(gatehouse.LockoutError, gatehouse.AccessError)
    with pytest.raises(gatehouse.LockoutError):
        getattr(guarded, method)(*arguments)
    assert guarded.cache_stats() == stats
    assert_untouched(guarded, before)
    guarded.allow(U3, "read", "/z")
    assert answers(guarded) == before | {(U3, "read", "/z")}


def test_guard_moves_and_survives_a_snapshot(guarded):
    guarded.create_resource("/y")
    guarded.move("/a", "/y")
    for each in (guarded, gatehouse.load(gatehouse.dump(guarded))):
        with pytest.raises(gatehouse.LockoutError):
            each.seal("/y")
        each.guard("/y/a", False)
        each.seal("/y")


def test_handover_in_a_batch(guarded):
    answers(guarded)
    with guarded.batch():
        with guarded.batch():
            guarded.remove_member(TEMPS, U1)
        assert may(guarded, U1, "/a") == ""
        with pytest.raises(gatehouse.CycleError):
            guarded.add_member(TEMPS, ALL)
        guarded.allow(U3, "admin", "/a/b")
        guarded.allow(U3, "admin", "/a")
    misses = guarded.cache_stats()["misses"]
    assert not guarded.check(U2, "admin", "/a")
    assert guarded.cache_stats()["misses"] == misses
    assert guarded.who_can("admin", "/a/b/c") == [U3]


@pytest.mark.parametrize("ending", ["lockout", "exception"])
def test_undone_batch(guarded, ending):
    before = answers(guarded)
    with pytest.raises(gatehouse.LockoutError if ending == "lockout" else KeyError), guarded.batch():
        guarded.add_member(ENG, TEMPS)
        guarded.allow(ENG, "admin", "/")
        guarded.revoke(U2, "admin", "/")
        with guarded.batch():
            guarded.delete_principal(ENG)
            guarded.create_principal(ENG)
        guarded.create_principal("user:4")
        guarded.move("/a/b", "/z")
        guarded.create_resource("/a/b")
        guarded.seal("/z")
        guarded.guard("/a", False)
        guarded.guard("/z")
        assert not guarded.check(U1, "read", "/a/b")
        stats = dict(guarded.cache_stats())
        if ending == "exception":
            raise KeyError("stop")
    assert guarded.cache_stats() == stats
    assert_untouched(guarded, before)
    assert guarded.explain(U3, "write", "/a/b/c").path == "/a/b"
    guarded.create_principal("user:4")
    with pytest.raises(gatehouse.LockoutError):
        guarded.seal("/a")
    guarded.deny(U1, "write", "/z")
    assert may(guarded, U1, "/z") == "read"


def test_answers_from_an_undone_batch_are_forgotten(access):
    with pytest.raises(KeyError), access.batch():
        access.allow(ALL, "read", "/")
        assert may(access, U1, "/a") == "read"
        raise KeyError("stop")
    assert answers(access) == set()


def test_inner_batch_is_undone_alone(access):
    with access.batch():
        access.allow(ALL, "write", "/")
        before = answers(access)
        with pytest.raises(KeyError), access.batch():
            access.deny(TEMPS, "read", "/a")
            access.guard("/z")
            assert may(access, U1, "/a") == ""
            raise KeyError("stop")
        assert_untouched(access, before)
    assert answers(access) == before
