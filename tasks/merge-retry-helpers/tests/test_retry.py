import importlib
import io
from types import SimpleNamespace

import pytest
from outbound import DeliveryFailed, Throttled, mailer, rates, storage

MESSAGE = {"to": "billing@example.com"}


def helper():
    return importlib.import_module("outbound.retry").retry


def script(*outcomes):
    left = list(outcomes)

    def call(*args):
        outcome = left.pop(0)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    return call


def test_helper_reports_then_pauses_and_raises_the_last_error():
    errors, log = [KeyError(1), OSError(2), KeyError(3)], []
    with pytest.raises(KeyError) as caught:
        helper()(script(*errors), delays=[0, 7], retry_on=(KeyError, OSError), sleep=log.append, on_retry=log.append)
    assert caught.value is errors[2]
    assert log == [errors[0], 0, errors[1], 7]


def test_helper_returns_any_result():
    log = []
    assert helper()(script(OSError(), None), delays=(1, 2), retry_on=OSError, sleep=log.append) is None
    assert helper()(script(4), delays=(), retry_on=OSError, sleep=log.append) == 4
    assert log == [1]


def test_helper_lets_other_errors_through():
    log = []
    with pytest.raises(ValueError):
        helper()(script(ValueError()), delays=[1], retry_on=OSError, sleep=log.append, on_retry=log.append)
    assert log == []


def test_mailer_gives_up():
    errors, log = [ConnectionError() for _ in range(3)], []
    with pytest.raises(DeliveryFailed, match=r"gave up on billing@example\.com") as caught:
        mailer.send(SimpleNamespace(submit=script(*errors)), MESSAGE, sleep=log.append)
    assert caught.value.__cause__ is errors[2]
    assert log == [5, 10]


def test_mailer_does_not_resend_after_a_timeout():
    with pytest.raises(TimeoutError):
        mailer.send(SimpleNamespace(submit=script(TimeoutError())), MESSAGE, sleep=[].append)


@pytest.mark.parametrize(("retries", "pauses"), [(0, []), (2, [0.5, 1]), (5, [0.5, 1, 2, 3, 3])])
def test_rates_back_off(retries, pauses):
    log = []
    feed = SimpleNamespace(quote=script(*[Throttled()] * retries, TimeoutError()))
    assert rates.exchange_rate(feed, "EUR", retries, log.append) is None
    assert log == pauses


def test_rates_let_other_errors_through():
    with pytest.raises(KeyError):
        rates.exchange_rate(SimpleNamespace(quote=script(KeyError())), "XXX", sleep=[].append)


def test_upload_rewinds_and_reconnects():
    log = []

    def put(name, stream):
        log.append(stream.read())
        raise OSError

    bucket = SimpleNamespace(put=put, reconnect=lambda: log.append("reconnect"))
    with pytest.raises(OSError):
        storage.upload(bucket, "a.pdf", io.BytesIO(b"pdf"), log.append)
    assert log == [b"pdf", "reconnect", 1, b"pdf", "reconnect", 1, b"pdf"]


def test_all_three_use_the_helper(monkeypatch):
    real, calls = helper(), []

    def spy(*args, **kwargs):
        calls.append(1)
        return real(*args, **kwargs)

    for module in (mailer, rates, storage):
        assert module.retry is real
        monkeypatch.setattr(module, "retry", spy)
    assert mailer.send(SimpleNamespace(submit=script("q-1")), MESSAGE) == "q-1"
    assert rates.exchange_rate(SimpleNamespace(quote=script(1.5)), "EUR") == 1.5
    assert storage.upload(SimpleNamespace(put=script("v1"), reconnect=lambda: None), "a", io.BytesIO()) == "v1"
    assert len(calls) == 3
