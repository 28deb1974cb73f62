import pytest

from orderdesk import Line, Status, build_app
from orderdesk.errors import LedgerClosed

KETTLE = [Line("kettle", 1, 2500)]


@pytest.fixture
def app():
    app = build_app()
    app.inventory.receive("kettle", 10)
    return app


def test_place_and_cancel(app):
    order = app.service.place("c-17", KETTLE)
    assert app.service.cancel(order.id, "changed mind").status == Status.CANCELLED
    assert app.ledger.entries == [(1, 2500), (1, -2500)]
    assert len(app.mailer.sent) == 2


def test_closed_ledger_undoes_the_order(app):
    app.ledger.closed = True
    with pytest.raises(LedgerClosed):
        app.service.place("c-17", KETTLE)
    assert (app.payments.refunds, app.inventory.available("kettle")) == (["pay-1"], 10)
