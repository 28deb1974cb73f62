import asyncio
import os
import socket
from types import SimpleNamespace

import pytest

from harness.config import EndpointConfig
from harness.endpoints import Endpoint, EndpointError, LoopMonitor
from tests.support.clouds import KEY


@pytest.fixture(autouse=True)
def no_account_and_no_network(monkeypatch, tmp_path):
    """The libraries find only what a test gives them, and a connection that would leave this machine is not made."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CLOUDSDK_CONFIG", str(tmp_path / "home/gcloud"))
    monkeypatch.setenv("BOTO_CONFIG", str(tmp_path / "home/boto"))
    monkeypatch.setenv("TEST_KEY", KEY)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    look_up, stopped = socket.getaddrinfo, []

    def only_loopback(host, *arguments, **options):
        if host != "127.0.0.1":
            stopped.append(host)
            raise socket.gaierror(host)
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    yield
    assert stopped == []


@pytest.fixture
def talk(serve):
    """Take some turns from a loopback server that stands in for a cloud. `path` goes on the end of its address."""

    async def take_turns(config, turns):
        endpoint, replies, error = Endpoint(config, config.read_secrets("test"), LoopMonitor()), [], None
        session = endpoint.session([], "Be brief.")
        try:
            await endpoint.warm_up()
            for _ in range(turns):
                session.conversation.add_user("Go.")
                replies.append(await session.complete(60))
        except EndpointError as failure:
            error = failure
        finally:
            await endpoint.close()
        return {"replies": replies, "error": error, "attempts": session.failed_attempts}

    def run(*answers, path="", turns=1, **settings):
        server = serve(*answers)
        url = server.url.removesuffix("/v1") + path
        config = EndpointConfig(**{"model": "m", "base_url": url, "max_retries": 0, **settings})
        return SimpleNamespace(server=server, **asyncio.run(take_turns(config, turns)))

    return run
