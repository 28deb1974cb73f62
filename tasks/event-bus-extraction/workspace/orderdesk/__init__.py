from .app import App, build_app
from .bus import EventBus
from .model import Line, Order, Status
from .service import OrderService

__all__ = ["App", "EventBus", "Line", "Order", "OrderService", "Status", "build_app"]
