import pytest
from depot import Depot, InvalidState, OutOfStock


@pytest.fixture
def depot():
    depot = Depot()
    depot.add_warehouse("east", 1)
    depot.add_warehouse("west", 2)
    depot.add_warehouse("north", 3)
    depot.receive("east", "lamp", 5)
    depot.receive("west", "lamp", 2)
    yield depot
    depot.close()


def expect(depot, east, west, north=(0, 0)):
    assert [depot.level(code, "lamp") for code in ("east", "west", "north")] == [east, west, north]
    assert depot.recount() == []


def split_order(depot, warehouse="west", **options):
    order = depot.place_order({"lamp": 5}, **options)
    first = depot.pack(order)["east"]
    return order, first, depot.split(first, {"lamp": 2}, warehouse)


def lamps(depot, shipments):
    return {code: depot.shipment(shipment)["contents"]["lamp"] for code, shipment in shipments.items()}


def test_the_reported_case(depot):
    order, first, second = split_order(depot)
    depot.cancel_shipment(second)
    expect(depot, (5, 3), (2, 2))
    with pytest.raises(OutOfStock):
        depot.place_order({"lamp": 4})
    again = depot.pack(order)
    assert lamps(depot, again) == {"west": 2}
    depot.dispatch(first)
    depot.dispatch(again["west"])
    expect(depot, (2, 0), (0, 0))
    assert depot.order(order)["status"] == "shipped"


def test_split_within_a_warehouse(depot):
    order, _, second = split_order(depot, None)
    depot.cancel_shipment(second)
    expect(depot, (5, 5), (2, 0))
    assert lamps(depot, depot.pack(order)) == {"east": 2}


def test_freed_units_were_sold_and_a_backorder_waits(depot):
    order, _, second = split_order(depot)
    waiting = depot.place_order({"lamp": 4}, backorder=True)
    depot.cancel_shipment(second)
    expect(depot, (5, 5), (2, 2))
    assert depot.order(waiting)["backordered"] == {"lamp": 2}
    assert depot.order(order)["backordered"] == {}


def test_address_change(depot):
    order, first, second = split_order(depot)
    depot.change_address(order, "Dock 4")
    assert [depot.shipment(s)["status"] for s in (first, second)] == ["cancelled", "cancelled"]
    expect(depot, (5, 3), (2, 2))
    assert lamps(depot, depot.pack(order)) == {"east": 3, "west": 2}


@pytest.mark.parametrize("ending", ["cancelled", "expired"])
@pytest.mark.parametrize("second_was", ["packed", "cancelled", "repacked", "dispatched"])
def test_ending_an_order_frees_only_its_own_units(depot, ending, second_was):
    order, first, second = split_order(depot, pay_by=10)
    depot.place_order({"lamp": 2})
    if second_was in ("cancelled", "repacked"):
        depot.cancel_shipment(second)
    if second_was == "repacked":
        depot.pack(order)
    if second_was == "dispatched":
        depot.dispatch(second)
    if ending == "cancelled":
        depot.cancel_order(order)
    else:
        assert depot.expire_unpaid(11) == [order]
    assert depot.order(order)["status"] == ending
    assert depot.shipment(first)["status"] == "cancelled"
    expect(depot, (5, 2), (0 if second_was == "dispatched" else 2, 0))


def test_expiry_serves_backorders_oldest_first(depot):
    split_order(depot, pay_by=10)
    older = depot.place_order({"lamp": 6}, backorder=True)
    newer = depot.place_order({"lamp": 3}, backorder=True)
    depot.expire_unpaid(11)
    assert [depot.order(o)["backordered"] for o in (older, newer)] == [{}, {"lamp": 2}]
    expect(depot, (5, 5), (2, 2))


def test_reduce_after_a_cancelled_split(depot):
    order, first, second = split_order(depot)
    depot.cancel_shipment(second)
    with pytest.raises(InvalidState):
        depot.reduce(order, "lamp", 3)
    depot.reduce(order, "lamp", 2)
    expect(depot, (5, 3), (2, 0))
    depot.dispatch(first)
    assert depot.order(order)["status"] == "shipped"


def test_split_of_a_split(depot):
    depot.receive("north", "lamp", 1)
    order, _, second = split_order(depot)
    third = depot.split(second, {"lamp": 1}, "north")
    fourth = depot.split(second, {"lamp": 1}, "east")
    depot.cancel_shipment(third)
    depot.cancel_shipment(fourth)
    expect(depot, (5, 4), (2, 0), (1, 1))
    assert lamps(depot, depot.pack(order)) == {"east": 1, "north": 1}


def test_split_of_units_that_arrived_in_two_deliveries(depot):
    order = depot.place_order({"lamp": 9, "bulb": 1}, backorder=True)
    depot.receive("east", "lamp", 2)
    depot.receive("east", "bulb", 1)
    depot.receive("north", "lamp", 6)
    depot.split(depot.pack(order)["east"], {"lamp": 6}, "north")
    depot.change_address(order, "Dock 4")
    expect(depot, (7, 1), (2, 2), (6, 6))
    assert depot.level("east", "bulb") == (1, 1)
    assert lamps(depot, depot.pack(order)) == {"east": 1, "west": 2, "north": 6}


def test_split_does_not_make_the_order_look_short(depot):
    order, _, _ = split_order(depot)
    depot.receive("east", "lamp", 1)
    expect(depot, (6, 3), (2, 2))
    assert depot.order(order)["backordered"] == {}
    assert depot.pack(order) == {}


def test_refused_calls_change_nothing(depot):
    _, first, second = split_order(depot)
    with pytest.raises(OutOfStock):
        depot.split(first, {"lamp": 1}, "west")
    with pytest.raises(InvalidState):
        depot.split(first, {"lamp": 4})
    depot.cancel_shipment(second)
    with pytest.raises(InvalidState):
        depot.cancel_shipment(second)
    assert depot.shipment(first)["contents"] == {"lamp": 3}
    expect(depot, (5, 3), (2, 2))
