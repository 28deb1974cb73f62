"""Which of two listeners a request reaches. The endpoint is on 127.0.0.2, which does not count as local."""

import asyncio
import base64
import os
import socketserver
import threading

import pytest

from harness.config import EndpointConfig
from harness.endpoints import Endpoint, EndpointError, LoopMonitor
from harness.errors import UsageError

pytestmark = pytest.mark.parametrize("transport", ["http", "websocket", "cloud"])


class Listener(socketserver.TCPServer):
    """Notes the first bytes of each connection, and hangs up."""

    def __init__(self, host):
        super().__init__((host, 0), None)
        self.heard, self.address = [], f"{host}:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def finish_request(self, request, client_address):
        self.heard.append(request.recv(65536))


@pytest.fixture
def send(monkeypatch, transport):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)

    async def one_request(url):
        how = {"provider": "azure", "api_key_env": "KEY"} if transport == "cloud" else {"transport": transport}
        config = EndpointConfig(api="openai-responses", model="m", base_url=url, max_retries=0, **how)
        endpoint = Endpoint(config, {"KEY": "dummy"}, LoopMonitor())
        with pytest.raises(EndpointError):
            await endpoint.session([], "").complete(10)
        await endpoint.close()

    with Listener("127.0.0.1") as proxy, Listener("127.0.0.2") as origin:

        def run(scheme, **variables):
            for name, value in variables.items():
                monkeypatch.setenv(name, value.format(proxy=proxy.address, origin=origin.address))
            asyncio.run(one_request(f"{scheme}://{origin.address}/v1"))
            return proxy.heard, origin.heard

        yield run
        proxy.shutdown()
        origin.shutdown()


@pytest.mark.parametrize(
    ("scheme", "variables", "is_proxied"),
    [
        ("https", {"HTTPS_PROXY": "{proxy}"}, True),
        ("http", {"http_proxy": "http://{proxy}"}, True),
        ("https", {"ALL_PROXY": "{proxy}"}, True),
        ("https", {"HTTP_PROXY": "{proxy}", "WSS_PROXY": "{proxy}"}, False),
        ("https", {"HTTPS_PROXY": "{proxy}", "NO_PROXY": "other.test, {origin}"}, False),
        ("https", {"HTTPS_PROXY": "{proxy}", "NO_PROXY": "127.0.0.0/8"}, False),
        ("https", {"HTTPS_PROXY": "{proxy}", "no_proxy": "*"}, False),
        ("https", {"HTTPS_PROXY": "{proxy}", "NO_PROXY": "127.0.0.2:1,"}, True),
    ],
)
def test_all_transports_read_the_proxy_variables_alike(send, scheme, variables, is_proxied):
    at_proxy, at_origin = send(scheme, **variables)
    assert (bool(at_proxy), bool(at_origin)) == (is_proxied, not is_proxied)


def test_the_proxy_gets_its_password(send):
    at_proxy, _ = send("https", HTTPS_PROXY="me:p%40ss@{proxy}")
    assert base64.b64encode(b"me:p@ss") in at_proxy[0]


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(send):
    with pytest.raises(UsageError, match="ALL_PROXY is not the address of an HTTP proxy") as refusal:
        send("https", ALL_PROXY="socks5://me:secret@{proxy}")
    assert "secret" not in str(refusal.value)
