from hookgate import Receiver, load_sources
from hookgate.signing import sign


def test_a_signed_delivery_is_accepted_once():
    receiver = Receiver(load_sources({"shop": {"secret": "test-value"}}), clock=lambda: 1000)
    header = f"t=1000,v1={sign('test-value', 1000, b'{}')}"
    assert receiver.receive("shop", header, b"[]") == (401, "bad signature")
    assert receiver.receive("shop", header, b"{}") == (202, "accepted")
    assert receiver.receive("shop", header, b"{}") == (200, "duplicate")
