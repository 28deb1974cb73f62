"""Opening a config's endpoints, with the mock started for those that need it."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from harness.config import Config
from harness.endpoints import Endpoint
from harness.mock import model_name, running_mock
from harness.suite import Task

Secrets = Mapping[str, Mapping[str, str]]


def read_secrets(config: Config) -> Secrets:
    return {name: endpoint.read_secrets(name) for name, endpoint in config.configs.items()}


@asynccontextmanager
async def connected(config: Config, secrets: Secrets, tasks: Sequence[Task]) -> AsyncIterator[dict[str, Endpoint]]:
    async with AsyncExitStack() as stack:
        profiles = {name: endpoint.mock for name, endpoint in config.configs.items() if endpoint.mock}
        url = stack.enter_context(running_mock(profiles, [task.folder for task in tasks])) if profiles else None
        endpoints = {}
        for name, settings in config.configs.items():
            if settings.mock:
                settings = settings.model_copy(update={"base_url": url, "model": model_name(name)})
            endpoint = endpoints[name] = Endpoint(settings, secrets[name])
            stack.push_async_callback(endpoint.close)
            await endpoint.warm_up()
        yield endpoints
