import dataclasses

import pytest
from hookrelay import settings as config
from hookrelay.client import Client
from hookrelay.relay import describe, probe, relay

URL = "https://in.example.com"


class Transport:
    def __init__(self, *statuses):
        self.statuses = list(statuses)
        self.requests = []

    def __call__(self, request):
        self.requests.append(dict(request))
        return self.statuses.pop(0)


def custom():
    return config.Settings(base_url=URL, timeout_seconds=4.5, max_retries=1, batch_size=2)


def test_defaults():
    expected = {"base_url": "https://hooks.example.com", "timeout_seconds": 10.0, "max_retries": 2, "batch_size": 50}
    assert dataclasses.asdict(config.Settings()) == expected
    assert config.load_settings({"RELAY_TIMEOUT": ""}) == config.Settings()


def test_frozen_and_not_a_dict():
    settings = custom()
    with pytest.raises(dataclasses.FrozenInstanceError):
        settings.batch_size = 3
    with pytest.raises(TypeError):
        settings["timeout"]


def test_environment():
    env = {"RELAY_URL": URL + "/", "RELAY_TIMEOUT": "4.5", "RELAY_RETRIES": "1", "RELAY_BATCH": "2"}
    assert config.load_settings(env) == custom()
    assert config.load_settings({"RELAY_RETRIES": "0"}).max_retries == 0


def test_bad_values():
    with pytest.raises(ValueError, match="RELAY_TIMEOUT is not valid: 'soon'"):
        config.load_settings({"RELAY_TIMEOUT": "soon"})
    with pytest.raises(ValueError, match="RELAY_BATCH must be at least 1"):
        config.load_settings({"RELAY_BATCH": "0"})


def test_requests():
    transport = Transport(200, 202, 404)
    client = Client(custom(), transport)
    assert [client.ping(), client.deliver([7]), client.retract("e1")] == [True, True, False]
    assert transport.requests == [
        {"method": "GET", "url": URL + "/health", "timeout": 4.5},
        {"method": "POST", "url": URL + "/events", "timeout": 4.5, "json": {"batch": [7]}},
        {"method": "DELETE", "url": URL + "/events", "timeout": 4.5, "params": {"id": "e1"}},
    ]


def test_relay_batches_and_retries():
    transport = Transport(500, 200, 503, 503)
    assert relay(custom(), transport, [1, 2, 3]) == [3]
    assert [request["json"]["batch"] for request in transport.requests] == [[1, 2], [1, 2], [3], [3]]


@pytest.mark.parametrize(("configured", "used"), [(9.0, 2.0), (0.5, 0.5)])
def test_probe(configured, used):
    settings = config.Settings(base_url=URL, timeout_seconds=configured)
    transport = Transport(503, 200)
    assert probe(settings, transport) is False
    assert transport.requests == [{"method": "GET", "url": URL + "/health", "timeout": used}]
    assert (settings.timeout_seconds, settings.max_retries) == (configured, 2)


def test_describe():
    assert describe(custom()) == f"url={URL} timeout=4.5 retries=1 batch=2"
    assert describe(config.Settings()) == "url=https://hooks.example.com timeout=10 retries=2 batch=50"
