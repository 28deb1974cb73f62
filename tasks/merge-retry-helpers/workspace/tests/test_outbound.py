from types import SimpleNamespace

from outbound import mailer, rates


def test_send_returns_the_queue_id():
    relay = SimpleNamespace(submit=lambda message: "q-1")
    assert mailer.send(relay, {"to": "billing@example.com"}) == "q-1"


def test_no_rate_while_the_feed_is_down():
    def quote(currency):
        raise TimeoutError

    assert rates.exchange_rate(SimpleNamespace(quote=quote), "EUR", sleep=lambda seconds: None) is None
