from shelflog import Store


def test_survives_compaction_and_reopening(tmp_path):
    store = Store(tmp_path, segment_size=20)
    store.put("a", b"1")
    store.put("b", b"")
    store.rename("a", "c")
    store.compact()
    store = Store(tmp_path)
    assert {key: store.get(key) for key in store.keys()} == {"b": b"", "c": b"1"}
