from types import SimpleNamespace

from . import collaborators, reactions
from .backorders import Backorders
from .bus import EventBus
from .events import StockLow, StockReceived
from .inventory import Inventory
from .repository import Orders
from .service import OrderService
from .support import Support


class App(SimpleNamespace):
    """The assembled parts, by name."""


def build_app(*, orders=None, payments=None, ledger=None, warehouse=None, loyalty=None, mailer=None, metrics=None):
    app = App(
        bus=EventBus(),
        orders=orders or Orders(),
        payments=payments or collaborators.Payments(),
        ledger=ledger or collaborators.Ledger(),
        warehouse=warehouse or collaborators.Warehouse(),
        loyalty=loyalty or collaborators.Loyalty(),
        mailer=mailer or collaborators.Mailer(),
        metrics=metrics or collaborators.Metrics(),
    )
    app.inventory = Inventory(app.bus)
    app.service = OrderService(app.orders, app.inventory, app.payments, app.bus)
    app.support = Support(app.service, app.mailer, app.loyalty)
    reactions.connect(app.bus, app.ledger, app.warehouse, app.loyalty, app.mailer, app.metrics)
    app.bus.subscribe(StockReceived, Backorders(app.service, app.metrics).on_stock_received)
    app.bus.subscribe(StockLow, lambda event: app.metrics.increment("stock.low"))
    return app
