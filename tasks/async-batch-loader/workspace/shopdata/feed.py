"""Applies the database's change feed, which reports writes made by other services."""

import logging

log = logging.getLogger(__name__)


def apply_event(catalog, event):
    kind = event["type"]
    if kind == "product":
        catalog.products.invalidate((event["shop"], event["sku"]))
    elif kind == "shop":
        catalog.products.invalidate_where(lambda key: key[0] == event["shop"])
    elif kind == "gap":
        log.warning("change feed skipped events")
        catalog.products.clear()
    else:
        log.debug("ignoring %s event", kind)


async def follow(catalog, events):
    async for event in events:
        apply_event(catalog, event)
