"""Opening a config's endpoints, with the mock started for those that need it."""

import asyncio
import gc
import sys
from collections.abc import AsyncIterator, Coroutine, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, closing, contextmanager
from typing import Any, TypeVar

from harness.config import Config
from harness.config.address import address_parts
from harness.endpoints import Endpoint, LoopMonitor
from harness.endpoints.cloud.sign_in import require_extra
from harness.mock import model_name, running_mock
from harness.suite import Task

Result = TypeVar("Result")
Secrets = Mapping[str, Mapping[str, str]]


def read_secrets(config: Config) -> Secrets:
    """A variable that a `base_url` lacks, or a missing extra, shows here too, before any other work."""
    endpoints = config.with_addresses().endpoints
    secrets = {name: endpoint.read_secrets(name, config.variables) for name, endpoint in endpoints.items()}
    for name, endpoint in endpoints.items():
        require_extra(name, endpoint, secrets[name])
    return secrets


@asynccontextmanager
async def connected(config: Config, secrets: Secrets, tasks: Sequence[Task]) -> AsyncIterator[dict[str, Endpoint]]:
    async with AsyncExitStack() as stack:
        profiles = {name: endpoint.mock for name, endpoint in config.endpoints.items() if endpoint.mock}
        url = stack.enter_context(running_mock(profiles, tasks)) if profiles else None
        endpoints, monitor = {}, stack.enter_context(closing(LoopMonitor()))
        for name, settings in config.with_addresses().endpoints.items():
            if settings.mock:
                settings = settings.model_copy(update={"base_url": url, "model": model_name(name)})
            endpoint = endpoints[name] = Endpoint(settings, secrets[name], monitor)
            endpoint.recorder.hide_address(address_parts(config.configs[name], config.variables))
            stack.push_async_callback(endpoint.close)
            await endpoint.warm_up()
        with _few_pauses():
            yield endpoints


@contextmanager
def _few_pauses() -> Iterator[None]:
    """A full collection of the SDKs' objects takes 100 ms or more, and a busy thread holds the interpreter for 5."""
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(0.0005)
    gc.freeze()
    gc.set_threshold(700)  # many short collections
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()
        sys.setswitchinterval(interval)


def run_to_end(work: Coroutine[Any, Any, Result]) -> Result:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # a notebook has a loop of its own
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work).result()
    return asyncio.run(work)
