import importlib
import sys

import pytest


@pytest.fixture
def notifier():
    """A fresh import for each test, because the registry is global."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "notifier"]:
        del sys.modules[name]
    return importlib.import_module("notifier")


@pytest.fixture
def registry(notifier):
    return importlib.import_module("notifier.registry")


@pytest.fixture
def alert(notifier):
    return notifier.Alert("Disk", "91% full", "warning")


class Transport(list):
    def __call__(self, channel, payload):
        self.append((channel, payload))


def add_chat(registry, name="chat"):
    registry.register(name, is_valid=lambda room: room.startswith("@"), render=lambda room, alert: [room, alert.title])


def test_built_in_payloads(notifier, alert):
    sent = Transport()
    text = "email ops@example.com\n\n# pager\nsms  +15555550100\nwebhook https://example.com/in"
    assert notifier.broadcast(sent, notifier.parse_subscriptions(text), alert) == []
    assert sent == [
        ("email", {"to": "ops@example.com", "subject": "[WARNING] Disk", "text": "91% full"}),
        ("sms", {"number": "+15555550100", "text": "Disk: 91% full"}),
        (
            "webhook",
            {"url": "https://example.com/in", "json": {"title": "Disk", "body": "91% full", "severity": "warning"}},
        ),
    ]
    assert (
        notifier.send(sent, "sms", "+15555550100", notifier.Alert("T", "x" * 200))["text"] == "T: " + "x" * 154 + "..."
    )


def test_built_in_errors(notifier, alert):
    sent = Transport()
    targets = [
        ("email", "ops@example.com x"),
        ("sms", "+15555550100x"),
        ("webhook", "http://example.com"),
        ("fax", "1"),
    ]
    assert notifier.broadcast(sent, targets, alert) == [
        "invalid email address: ops@example.com x",
        "invalid sms address: +15555550100x",
        "invalid webhook address: http://example.com",
        "unknown channel: fax",
    ]
    assert sent == []


def test_names(registry):
    assert registry.names() == ["email", "sms", "webhook"]
    add_chat(registry)
    assert registry.names() == ["chat", "email", "sms", "webhook"]


def test_new_channel_sends(notifier, registry, alert):
    add_chat(registry)
    sent = Transport()
    assert notifier.broadcast(sent, [("chat", "ops"), ("chat", "@ops")], alert) == ["invalid chat address: ops"]
    assert sent == [("chat", ["@ops", "Disk"])]
    with pytest.raises(notifier.InvalidAddress):
        importlib.import_module("notifier.addresses").check_address("chat", "ops")


def test_new_channel_in_subscription_files(notifier, registry):
    add_chat(registry)
    assert notifier.parse_subscriptions("chat @ops") == [("chat", "@ops")]
    with pytest.raises(ValueError, match=r"^line 2: channel must be one of chat, email, sms, webhook$"):
        notifier.parse_subscriptions("chat @ops\nfax 1")


def test_taken_name(notifier, registry, alert):
    with pytest.raises(ValueError):
        add_chat(registry, "email")
    assert notifier.send(Transport(), "email", "ops@example.com", alert)["to"] == "ops@example.com"


@pytest.mark.parametrize("name", ["email", "sms", "webhook"])
def test_built_in_can_be_removed_and_replaced(notifier, registry, alert, name):
    registry.unregister(name)
    with pytest.raises(notifier.UnknownChannel):
        registry.unregister(name)
    with pytest.raises(notifier.UnknownChannel):
        notifier.send(Transport(), name, "@ops", alert)
    with pytest.raises(ValueError, match="line 1: channel must be one of"):
        notifier.parse_subscriptions(f"{name} @ops")
    add_chat(registry, name)
    assert notifier.send(Transport(), name, "@ops", alert) == ["@ops", "Disk"]
