import pytest
from depot import logs
from depot.parcels import Parcel
from depot.site import Depot

STEPS = [
    ("dock", "unload", "bays", "bay", {"weight": 200000}),
    ("dock", "put_on_belt", "belts", "belt", {"damaged": True}),
    ("customs", "declare", "tariffs", "tariff", {"value": 0}),
    ("customs", "release", "offices", "office", {"damaged": True}),
    ("sorter", "pick_chute", "chutes", "chute", {"weight": 5}),
    ("sorter", "pick_cage", "cages", "cage", {"damaged": True}),
    ("vault", "deposit", "shelves", "shelf", {"damaged": True}),
    ("vault", "hand_over", "couriers", "courier", {"value": 0}),
    ("loader", "pick_van", "vans", "van", {"weight": 200000}),
    ("loader", "pick_wave", "waves", "wave", {"damaged": True}),
    ("exports", "license", "licences", "licence", {"value": 200000}),
    ("exports", "seal", "seals", "seal", {"damaged": True}),
    ("returns", "relabel", "senders", "return_label", {"damaged": True}),
    ("returns", "book", "carriers", "carrier", {"weight": 200000}),
]


@pytest.mark.parametrize("outcome", ["info", "warning", "error"])
@pytest.mark.parametrize("step", STEPS, ids=[step[1] for step in STEPS])
def test_step(step, outcome):
    source, method, table, mark, refused = step
    records, book = [], []
    rows = {} if outcome == "error" else {"north": 1, "south": 1, "standard": 1}
    parcel = Parcel("p1", "north", "south", **(refused if outcome == "warning" else {}))
    passed = getattr(getattr(Depot({table: rows}, records.append, book), source), method)(parcel)
    assert passed is (outcome == "info")
    assert parcel.marks == ({mark: 1} if passed else {})
    event = "passed" if passed else "held"
    if source in ("customs", "vault", "exports"):
        assert book == [(1, source, "seen", "p1"), (2, source, event, "p1")]
        assert records == []
    else:
        assert records == [
            {"source": source, "level": "info", "event": "seen", "parcel": "p1"},
            {"source": source, "level": outcome, "event": event, "parcel": "p1"},
        ]
        assert book == []


def test_recall():
    records, book = [], []
    depot = Depot({}, records.append, book)
    for name, mark in (("p1", "shelf"), ("p2", "chute")):
        parcel = Parcel(name, "north", "south", marks={mark: 1})
        depot.recall(parcel)
        assert parcel.marks == {}
    assert book == [(1, "vault", "recalled", "p1")]
    assert records == [{"source": "sorter", "level": "info", "event": "recalled", "parcel": "p2"}]


def test_only_the_old_logger_is_gone():
    assert not hasattr(logs, "TextLog")
    assert [name for name in dir(logs.Journal) if not name.startswith("_")] == ["write"]
