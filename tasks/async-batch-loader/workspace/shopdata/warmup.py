"""Fills the cache with a shop's best sellers after a deploy, while requests are already being served."""

import asyncio
import logging

from .errors import NotFound

log = logging.getLogger(__name__)


async def warm_up(catalog, shop, skus, budget=2.0):
    """Load what can be loaded in `budget` seconds, and return how many products that was."""
    loaded = 0

    async def load(sku):
        nonlocal loaded
        try:
            await catalog.product(shop, sku)
        except NotFound:
            log.info("best seller %s is no longer sold", sku)
        except Exception:
            log.warning("could not warm up %s", sku, exc_info=True)
        else:
            loaded += 1

    try:
        async with asyncio.timeout(budget):
            await asyncio.gather(*(load(sku) for sku in skus))
    except TimeoutError:
        log.info("warm-up of %s ran out of time after %d products", shop, loaded)
    return loaded
