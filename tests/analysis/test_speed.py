"""What a load test concludes: where the knee is, and how many users the harness keeps up with."""

import pytest

from tests.support.episodes import load_level, speed_summary


def curve_of(*levels):
    [curve] = speed_summary([load_level(*level) for level in levels]).curves
    return curve


def test_the_knee_is_named_where_the_first_token_starts_to_wait():
    curve = curve_of((1, 0.1), (8, 0.12), (16, 0.5), (32, 1.9))
    assert (curve.knee.above_users, curve.knee.at_users, curve.knee.sign) == (8, 16, "ttft")
    assert curve.text == (
        "a, 100-token prompt: the knee is between 8 and 16 users. With 16, the first token takes 0.5 s, 5 times as "
        "long as with 1. With 32, the first token takes 1.9 s, 19 times as long as with 1."
    )


@pytest.mark.parametrize("errors", [64, 128])
def test_a_server_that_refuses_in_place_of_queueing_has_a_knee_too(errors):
    curve = curve_of((1, 0.1), (8, 0.1), (32, 0.1, 0, errors))
    assert curve.knee.sign == "errors"
    assert curve.text.endswith(f"between 8 and 32 users. With 32, {errors} of 128 requests failed.")


@pytest.mark.parametrize(
    ("levels", "words"),
    [
        ([(1, 0.5), (32, 0.9)], "no knee up to 32 users. The first token takes 0.5 s with 1 user and 0.9 s with 32."),
        ([(1, 0.002), (32, 0.02)], "no knee up to 32"),
        ([(1, 0.5), (8, 3), (32, 0.5)], "no knee up to 32"),
        ([(1, 0.1), (32, 1, 0.9)], "the harness's own lag hides"),
        ([(1, 0.1, 0, 4), (8, 0.1, 0, 32)], "too few requests were answered"),
        ([(8, 0.1)], "one level cannot show a knee"),
    ],
)
def test_no_knee_is_claimed_without_its_sign(levels, words):
    curve = curve_of(*levels)
    assert curve.knee is None and words in curve.text


def test_lag_at_many_levels_is_one_warning_with_one_safe_concurrency():
    lags = {"a": {1: 0, 8: 0, 16: 0.03, 32: 0.05, 64: 0.2}, "b": {1: 0, 8: 0, 16: 0, 32: 0.04, 64: 0.1}}
    summary = speed_summary(
        [load_level(users, 0.5, lag, config=name) for name in lags for users, lag in lags[name].items()]
    )
    assert summary.safe_concurrency == 8
    assert summary.warnings == [
        "The harness itself lagged at 5 of 10 levels, from 16 users up. At worst, TTFT may be 200 ms too long and "
        "tokens/s off by 20.0%. It kept up with 8 users; for more, use a faster or less busy machine."
    ]


def test_no_concurrency_is_called_safe_if_the_lowest_lagged():
    summary = speed_summary([load_level(1, 0.5, 0.1), load_level(8, 0.5)])
    assert summary.safe_concurrency is None
    assert summary.warnings[0].endswith("Use a machine that is less busy.")
