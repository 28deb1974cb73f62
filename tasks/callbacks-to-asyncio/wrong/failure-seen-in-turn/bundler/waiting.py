import asyncio


async def outlast(tasks):
    """Wait for the tasks however often we are cancelled. Returns whether we were."""
    cancelled = False
    while pending := [task for task in tasks if not task.done()]:
        try:
            await asyncio.wait(pending)
        except asyncio.CancelledError:
            cancelled = True
    for task in tasks:
        if not task.cancelled():
            task.exception()
    return cancelled
