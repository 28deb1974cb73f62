"""Doing sandboxed work on every core."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from harness.sandbox.base import Sandbox, cores

Item = TypeVar("Item")
Result = TypeVar("Result")


def on_every_core(
    work: Callable[[Item], Result], items: Iterable[Item], sandbox: Sandbox
) -> Generator[tuple[Item, Result]]:
    """In order, and only a little ahead of the reader. If the reader stops early, so does the sandbox."""
    items = iter(items)
    pending: deque[tuple[Item, Future[Result]]] = deque()
    with ThreadPoolExecutor(cores()) as pool:
        try:
            while True:
                pending += ((item, pool.submit(work, item)) for item in islice(items, 2 * cores() - len(pending)))
                if not pending:
                    return
                item, future = pending.popleft()
                yield item, future.result()
        except BaseException:
            sandbox.close()
            pool.shutdown(cancel_futures=True)
            raise
