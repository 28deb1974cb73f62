import pytest

from timesheets import Store, UnknownTenant


def test_rows_are_per_tenant():
    store = Store()
    store.add_tenant("t1")
    store.add_tenant("t2", partner="t1")
    store.append("t1", "entries", {"minutes": 5})
    assert store.rows("t2", "entries") == []
    assert store.clients_of("t1") == ["t2"]
    with pytest.raises(UnknownTenant):
        store.rows("t3", "entries")
