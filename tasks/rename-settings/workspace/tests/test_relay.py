from hookrelay.relay import relay
from hookrelay.settings import load_settings


def test_events_are_batched():
    sent = []

    def transport(request):
        sent.append(request["json"]["batch"])
        return 200

    assert relay(load_settings({"RELAY_BATCH": "2"}), transport, [1, 2, 3]) == []
    assert sent == [[1, 2], [3]]


def test_undelivered_events_are_returned():
    assert relay(load_settings({}), lambda request: 503, [1]) == [1]
