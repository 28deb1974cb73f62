import hmac

import pytest
from hookgate import ConfigError, Receiver, load_sources

OLD = {"id": "old", "value": "value-old", "expires_at": 1010}
NEW = {"id": "new", "value": "value-new"}
ACCEPTED = (202, "accepted")


def gateway(clock=lambda: 1000):
    return Receiver(load_sources({"shop": {"secrets": [OLD, NEW]}, "crm": {"secret": "value-new"}}), clock)


def send(receiver, *keys, t=1000, body=b"{}", source="shop"):
    digests = [hmac.new(f"value-{k}".encode(), b"%d.%s" % (t, body), "sha256").hexdigest() for k in keys]
    return receiver.receive(source, ",".join([f"t={t}", "v0=00", *(f"v1={d}" for d in digests)]), body)


@pytest.mark.parametrize(
    ("keys", "now", "expected"),
    [
        ("old", 1009, "old"),
        ("new", 1000, "new"),
        ("new old", 1000, "old"),
        ("x new y", 1000, "new"),
        ("old new", 1010, "new"),
    ],
)
def test_reports_the_secret_that_matched(keys, now, expected):
    receiver = gateway(lambda: now)
    assert send(receiver, *keys.split()) == ACCEPTED
    assert [d.secret_id for d in receiver.inbox] == [expected]


def test_lone_secret():
    receiver = gateway()
    assert send(receiver, "new", "x", source="crm") == ACCEPTED
    assert receiver.inbox[0].secret_id == "default"


def test_refusals():
    receiver = gateway(lambda: 1010)
    assert send(receiver, "old", "x") == (401, "expired secret")
    assert send(receiver, "x") == (401, "bad signature")
    assert send(receiver) == (400, "malformed header")
    assert send(receiver, "new", t=1) == (401, "stale timestamp")
    assert send(receiver, "new", source="other") == (404, "unknown source")
    assert receiver.inbox == []
    assert send(receiver, "new") == ACCEPTED


def test_once_whichever_signatures_come_with_it():
    receiver = gateway()
    assert send(receiver, "old", "new") == ACCEPTED
    for keys in (["new"], ["old"], ["new", "old"], ["x", "new"]):
        assert send(receiver, *keys) == (200, "duplicate")
    assert send(receiver, "new", t=1001) == ACCEPTED
    assert send(receiver, "new", body=b"[]") == ACCEPTED
    assert send(receiver, "new", source="crm") == ACCEPTED


def test_once_across_an_expiry():
    now = [1000]
    receiver = gateway(lambda: now[0])
    assert send(receiver, "old", "new") == ACCEPTED
    now[0] = 1020
    assert send(receiver, "old", "new") == (200, "duplicate")


@pytest.mark.parametrize(
    "entry",
    [
        {},
        {"secret": ""},
        {"secret": "value-x", "secrets": [NEW]},
        {"secrets": []},
        {"secrets": [NEW, {**OLD, "id": "new"}]},
        {"secrets": [{"value": "value-x"}]},
        {"secrets": [{"id": "a"}]},
        {"secrets": [{**NEW, "id": 7}]},
        {"secrets": [{**NEW, "value": ""}]},
        {"secrets": [{**NEW, "expires_at": "soon"}]},
    ],
)
def test_bad_config(entry):
    with pytest.raises(ConfigError) as error:
        load_sources({"shop": entry})
    assert "value-" not in str(error.value)


def test_values_stay_out_of_repr():
    assert "value-" not in repr(load_sources({"shop": {"secrets": [OLD, NEW]}, "crm": {"secret": "value-x"}}))
