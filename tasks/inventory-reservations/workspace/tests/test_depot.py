import pytest

from depot import Depot


@pytest.fixture
def depot():
    depot = Depot()
    depot.add_warehouse("east", 1)
    depot.add_warehouse("west", 2)
    depot.receive("east", "lamp", 5)
    depot.receive("west", "lamp", 2)
    yield depot
    depot.close()


def test_order_across_two_warehouses(depot):
    order = depot.place_order({"lamp": 6})
    for shipment in depot.pack(order).values():
        depot.dispatch(shipment)
    assert depot.order(order)["status"] == "shipped"
    assert depot.available("lamp") == 1


def test_cancelled_order_goes_to_the_backorder(depot):
    first = depot.place_order({"lamp": 7})
    second = depot.place_order({"lamp": 2}, backorder=True)
    depot.cancel_order(first)
    assert depot.order(second)["backordered"] == {}
