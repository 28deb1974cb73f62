from .errors import OrderError, OutOfStock
from .model import Status


class Backorders:
    def __init__(self, service, metrics):
        self.metrics = metrics
        self.service = service

    def on_stock_received(self, event):
        for order in self.service.orders.with_status(Status.BACKORDERED):
            if all(line.sku != event.sku for line in order.lines):
                continue
            try:
                self.service.fill_backorder(order.id)
            except OutOfStock:
                continue
            except OrderError:
                self.metrics.increment("backorders.failed")
