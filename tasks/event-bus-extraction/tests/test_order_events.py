import pytest
from orderdesk import EventBus, Line, OrderService, Status, events
from orderdesk.collaborators import Payments
from orderdesk.inventory import Inventory
from orderdesk.repository import Orders

LINES = [Line("kettle", 1, 2500)]


def listen(bus, heard):
    bus.subscribe(events.OrderConfirmed, lambda event: heard.append(("confirmed", event.order_id)))
    bus.subscribe(events.OrderCancelled, lambda event: heard.append(("cancelled", event.order_id)))
    return heard


def test_service_on_a_bare_bus(app, calls):
    bus, payments = EventBus(), Payments()
    inventory = Inventory(bus)
    inventory.receive("kettle", 1)
    heard = listen(bus, [])
    service = OrderService(Orders(), inventory, payments, bus)
    assert service.place("c-1", LINES).status == Status.CONFIRMED
    assert service.place("c-1", LINES).status == Status.BACKORDERED
    service.cancel(1, "late")
    service.cancel(2, "late")
    assert heard == [("confirmed", 1), ("cancelled", 1), ("cancelled", 2)]
    assert (payments.refunds, inventory.available("kettle"), calls) == (["pay-1"], 1, [])


def test_another_service_on_the_same_bus(app):
    service = OrderService(app.orders, app.inventory, app.payments, app.bus)
    service.cancel(service.place("c-1", LINES).id, "late")
    assert app.ledger.entries == [(1, 2500), (1, -2500)]
    assert len(app.mailer.sent) == 2


def test_subscribers_come_last(app, calls):
    listen(app.bus, calls)
    app.service.place("c-1", LINES, notify=False)
    assert calls[-2:] == [("metrics.increment", "orders.confirmed"), ("confirmed", 1)]
    app.service.cancel(1, "late")
    assert calls[-2:] == [("metrics.increment", "orders.cancelled"), ("cancelled", 1)]


@pytest.mark.parametrize("fault", ["ledger.book", "orders.save", "mailer.send", "metrics.increment"])
def test_nothing_is_announced_after_an_exception(app, faults, fault):
    heard = listen(app.bus, [])
    app.service.place("c-1", LINES)
    faults[fault] = OSError
    with pytest.raises(OSError):
        app.service.place("c-1", LINES)
    faults[fault] = OSError
    with pytest.raises(OSError):
        app.service.cancel(1, "late")
    app.service.place("c-1", LINES)
    assert heard == [("confirmed", 1), ("confirmed", 3)]


def test_failing_subscriber(app):
    app.bus.subscribe(events.OrderConfirmed, lambda event: 1 / 0)
    heard = listen(app.bus, [])
    assert app.service.place("c-1", LINES).status == Status.CONFIRMED
    assert (heard, app.payments.refunds) == ([("confirmed", 1)], [])
    assert [type(error) for _, error in app.bus.failures] == [ZeroDivisionError]


def test_subscriber_cancels_the_order(app):
    app.bus.subscribe(events.OrderConfirmed, lambda event: app.service.cancel(event.order_id, "fraud check"))
    heard = listen(app.bus, [])
    app.service.place("c-1", LINES)
    assert heard == [("confirmed", 1), ("cancelled", 1)]
    assert (app.orders.get(1).status, app.ledger.entries) == (Status.CANCELLED, [(1, 2500), (1, -2500)])


def test_filled_backorder_is_announced(app):
    heard = listen(app.bus, [])
    app.service.place("c-1", [Line("mug", 1, 900)])
    app.bus.subscribe(events.StockReceived, lambda event: heard.append(("stock", event.sku)))
    app.inventory.receive("mug", 5)
    assert heard == [("stock", "mug"), ("confirmed", 1)]
