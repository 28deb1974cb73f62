import pytest

from gatehouse import Access, dump, load


@pytest.fixture
def access():
    access = Access()
    access.create_principal("user:1")
    access.create_principal("group:eng")
    access.add_member("group:eng", "user:1")
    access.create_resource("/eng")
    access.create_resource("/eng/specs")
    access.allow("group:eng", "write", "/eng")
    return access


def test_rules_are_inherited(access):
    assert access.check("user:1", "read", "/eng/specs")
    assert not access.check("user:1", "admin", "/eng/specs")
    assert access.who_can("write", "/eng/specs") == ["user:1"]


def test_leaving_a_group(access):
    assert access.check("user:1", "read", "/eng")
    access.remove_member("group:eng", "user:1")
    assert not access.check("user:1", "read", "/eng")


def test_seal_survives_a_snapshot(access):
    access.seal("/eng/specs")
    assert load(dump(access)).visible("user:1") == ["/eng"]
