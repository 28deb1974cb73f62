import pytest
from orderdesk import Line, Status
from orderdesk.errors import LedgerClosed, LoyaltyUnavailable, MailError, PaymentDeclined, WarehouseRefused
from orderdesk.events import StockLow, StockReceived

LINES = (Line("kettle", 1, 2500),)
MUGS = (Line("mug", 1, 2500),)


def count(name):
    return ("metrics.increment", name)


def mail(text):
    return ("mailer.send", "c-1", text)


def confirmation(order_id=1, lines=LINES, points=" You earned 25 points."):
    return [
        ("payments.charge", "c-1", 2500),
        ("ledger.book", order_id, 2500),
        ("warehouse.queue", order_id, lines),
        ("orders.save", f"{order_id} confirmed"),
        ("loyalty.award", order_id, 2500),
        mail(f"Order {order_id} is confirmed. Total: 25.00.{points}"),
        count("orders.confirmed"),
    ]


OK = confirmation()
VOID, REFUND, FAILED = ("ledger.void", 0), ("payments.refund", "pay-1"), ("orders.save", "1 failed")
CANCEL = [
    ("warehouse.withdraw", 1),
    REFUND,
    ("orders.save", "1 cancelled"),
    ("ledger.book", 1, -2500),
    ("loyalty.revoke", 1),
    mail("Order 1 was cancelled: late."),
    count("orders.cancelled"),
]

# faults, calls, what the caller gets, stock afterwards
PLACING = {
    "fine": ({}, OK, None, 9),
    "declined": ({"payments.charge": PaymentDeclined}, [OK[0], FAILED], PaymentDeclined, 10),
    "ledger": ({"ledger.book": LedgerClosed}, [*OK[:2], REFUND, FAILED], LedgerClosed, 10),
    "warehouse": ({"warehouse.queue": OSError}, [*OK[:3], VOID, REFUND, FAILED], OSError, 10),
    "void-too": ({"warehouse.queue": WarehouseRefused, "ledger.void": OSError}, [*OK[:3], VOID], OSError, 9),
    "save": ({"orders.save": OSError}, OK[:4], OSError, 9),
    "loyalty-away": (
        {"loyalty.award": LoyaltyUnavailable},
        [*OK[:5], count("loyalty.skipped"), *confirmation(points="")[5:]],
        None,
        9,
    ),
    "loyalty-broken": ({"loyalty.award": OSError}, OK[:5], OSError, 9),
    "mail-bounces": ({"mailer.send": MailError}, [*OK[:6], count("mail.failed"), OK[6]], None, 9),
    "mail-broken": ({"mailer.send": OSError}, OK[:6], OSError, 9),
    "metrics": ({"metrics.increment": OSError}, OK, OSError, 9),
}
CANCELLING = {
    "fine": ({}, CANCEL, None, 10),
    "picked": ({"warehouse.withdraw": WarehouseRefused}, CANCEL[:1], WarehouseRefused, 9),
    "refund": ({"payments.refund": OSError}, CANCEL[:2], OSError, 9),
    "ledger": ({"ledger.book": LedgerClosed}, CANCEL[:4], LedgerClosed, 10),
    "loyalty-away": ({"loyalty.revoke": LoyaltyUnavailable}, CANCEL[:5], LoyaltyUnavailable, 10),
    "mail-bounces": ({"mailer.send": MailError}, [*CANCEL[:6], count("mail.failed"), CANCEL[6]], None, 10),
}


def raised_by(function, *args):
    try:
        function(*args)
    except Exception as error:
        return type(error)
    return None


@pytest.mark.parametrize("caller", ["direct", "handler"])
@pytest.mark.parametrize("case", PLACING)
def test_place(app, calls, faults, case, caller):
    broken, expected, error, stock = PLACING[case]
    faults.update(broken)
    seen = []

    def place(event=None):
        seen.append((raised_by(app.service.place, "c-1", LINES), list(calls)))

    if caller == "direct":
        place()
    else:
        app.bus.subscribe(StockReceived, place)
        app.inventory.receive("spoon", 1)
    assert seen == [(error, expected)]
    assert (calls, app.inventory.available("kettle")) == (expected, stock)


@pytest.mark.parametrize("case", CANCELLING)
def test_cancel(app, calls, faults, case):
    broken, expected, error, stock = CANCELLING[case]
    app.service.place("c-1", LINES)
    calls.clear()
    faults.update(broken)
    assert raised_by(app.service.cancel, 1, "late") is error
    assert (calls, app.inventory.available("kettle")) == (expected, stock)


def test_cancel_a_backorder(app, calls):
    assert app.service.place("c-1", MUGS).status == Status.BACKORDERED
    assert app.service.cancel(1, "late").status == Status.CANCELLED
    waiting = mail("Order 1 is waiting for stock. You have not been charged.")
    assert calls == [("orders.save", "1 backordered"), waiting, CANCEL[2], *CANCEL[5:]]


def test_stock_arrives_for_two_backorders(app, calls):
    app.service.place("c-1", MUGS)
    app.service.place("c-1", MUGS)
    calls.clear()
    app.inventory.receive("mug", 2)
    assert calls == [*confirmation(1, MUGS), *confirmation(2, MUGS), count("stock.low"), count("stock.low")]


def test_failed_backorder_leaves_the_stock_to_the_next(app, calls, faults):
    app.service.place("c-1", MUGS)
    app.service.place("c-1", MUGS)
    calls.clear()
    faults["warehouse.queue"] = WarehouseRefused
    app.inventory.receive("mug", 1)
    undone = [*confirmation(1, MUGS)[:3], VOID, REFUND, FAILED, count("backorders.failed")]
    assert calls == [*undone, *confirmation(2, MUGS), count("stock.low"), count("stock.low")]


def test_replacements_send_no_mail(app, calls):
    app.service.place("c-1", LINES)
    app.service.place("c-1", MUGS)
    calls.clear()
    assert app.support.send_replacement(1).status == Status.CONFIRMED
    assert app.support.send_replacement(2).status == Status.BACKORDERED
    assert [call for call in calls if call[0] == "mailer.send"] == []
    assert count("orders.confirmed") in calls


def test_resend_confirmation(app, calls, faults):
    app.service.place("c-1", LINES)
    calls.clear()
    faults["mailer.send"] = MailError
    with pytest.raises(MailError):
        app.support.resend_confirmation(1)
    assert calls == [("loyalty.earned", 1), OK[5]]


def test_stock_subscribers_keep_their_guarantees(app):
    seen = []
    app.bus.subscribe(StockReceived, lambda event: app.bus.publish(StockLow("mug", 0)))
    app.bus.subscribe(StockReceived, lambda event: 1 / 0)
    app.bus.subscribe(StockReceived, seen.append)
    app.bus.subscribe(StockLow, seen.append)
    app.inventory.receive("mug", 1)
    assert seen == [StockReceived("mug", 1), StockLow("mug", 0)]
    assert [type(error) for _, error in app.bus.failures] == [ZeroDivisionError]
