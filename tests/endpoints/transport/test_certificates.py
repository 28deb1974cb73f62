"""An endpoint whose certificate no public authority has signed."""

import asyncio
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from harness.config import EndpointConfig
from harness.endpoints import Endpoint, EndpointError, LoopMonitor
from harness.endpoints.timing.receive import StampedStream
from harness.errors import UsageError
from tests.support.wire import turn

WAYS = {"http": {}, "websocket": {"transport": "websocket"}, "cloud": {"provider": "azure", "api_key_env": "TEST_KEY"}}


@pytest.fixture
def server(serve, tmp_path):
    """Its certificate, in authority.pem, is its own authority."""
    key, now, pem = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC), serialization.Encoding.PEM
    name = x509.Name.from_rfc4514_string("CN=test")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    (tmp_path / "authority.pem").write_bytes(certificate.public_bytes(pem))
    (tmp_path / "key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "authority.pem", tmp_path / "key")
    return serve(turn(text="Hello.", api="openai-responses"), tls=tls)


def send(server, work=lambda endpoint: endpoint.session([], "").complete(10), **settings):
    async def once():
        config = EndpointConfig(api="openai-responses", model="m", base_url=server.url, max_retries=0, **settings)
        endpoint = Endpoint(config, {"TEST_KEY": "0123456789"}, LoopMonitor())
        try:
            return await work(endpoint)
        except EndpointError as error:
            return error
        finally:
            await endpoint.close()

    return asyncio.run(once())


@pytest.mark.parametrize("way", WAYS)
def test_it_is_refused_with_advice_until_its_authority_is_named(server, monkeypatch, tmp_path, way):
    assert "set SSL_CERT_FILE" in str(send(server, **WAYS[way]))
    assert server.requests == []
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    answer = send(server, **WAYS[way])
    assert "HTTP 501" in str(answer) if way == "websocket" else answer.text == "Hello."  # the server has no WebSocket


def test_an_outside_agents_requests_trust_it_too(server, monkeypatch, tmp_path):
    async def relay(endpoint):
        async with await endpoint.upstream.post(b"{}", "", {}, StampedStream(asyncio.Lock())) as answer:
            return answer.status

    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    assert send(server, relay) == 200


@pytest.mark.parametrize(("file", "said"), [("missing.pem", "No such file"), ("key", "it holds no certificate")])
def test_a_file_that_cannot_be_used_is_named(server, monkeypatch, tmp_path, file, said):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / file))
    with pytest.raises(UsageError, match=f"{file}: named by SSL_CERT_FILE, .*{said}"):
        send(server)
