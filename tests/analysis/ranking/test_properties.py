"""What must hold at any allowed [user] values."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.analysis import rank
from harness.config import User
from tests.support.episodes import episode, followed_up, summary_of, table_of

shares = st.floats(0, 3) | st.sampled_from([0, 1])
users = st.fixed_dictionaries(
    {
        **dict.fromkeys(
            ["review_share", "triage_share", "fix_share", "prompt_minutes", "escape_minutes", "bad_call_seconds"],
            shares,
        ),
        **dict.fromkeys(["rereview_share", "follow_up_minutes"], shares),
        **dict.fromkeys(["hand_minutes", "hand_scale", "wait_scale"], st.floats(0.01, 100)),
        "attention": st.floats(0, 1),
        "count_retries": st.booleans(),
    }
)
results = st.lists(
    st.tuples(st.sampled_from(["solved", "admitted", "silent"]), st.floats(0, 999), st.integers(0, 1)),
    min_size=1,
    max_size=4,
)
attempts = st.builds(str.__add__, st.text("sa", max_size=2), st.sampled_from("+sa"))
quick = settings(max_examples=20)


def episodes(name, rows, **more):
    return [
        episode(name, task, outcome, wait, files_changed=files, **more)
        for task, (outcome, wait, files) in enumerate(rows)
    ]


def minutes(summary):
    return {config.name: config.user_minutes for config in summary.configs}


@quick
@given(users, results, st.floats(0, 999), st.sampled_from(["admitted", "silent"]), st.integers(0, 1))
def test_more_waiting_or_another_failure_never_improves_a_score(user, rows, longer, failure, files):
    firsts = {"base": ("solved", 5, 1), "slower": ("solved", 5 + longer, 1), "failing": (failure, 5, files)}
    got = minutes(summary_of([one for name, first in firsts.items() for one in episodes(name, [first, *rows])], **user))
    assert min(got["slower"], got["failing"]) >= got["base"] - 1e-9


@quick
@given(users, attempts, st.sampled_from("sa"), st.integers(0, 2), st.integers(0, 1))
def test_another_failed_attempt_never_improves_a_score(user, word, failure, place, files):
    place = min(place, len(word) - 1)
    words = {"base": word, "more": word[:place] + failure + word[place:]}
    tried = [one for name, letters in words.items() for one in followed_up(name, letters, 0, files_changed=files)]
    got = minutes(summary_of(tried, **user))
    assert got["more"] >= got["base"] - 1e-9


@quick
@given(users, st.lists(st.sampled_from(["admitted", "silent"]), min_size=1, max_size=3))
def test_a_model_that_does_nothing_never_beats_working_by_hand(user, outcomes):
    summary = summary_of(episodes("idle", [(outcome, 0, 0) for outcome in outcomes]), **user)
    assert summary.configs[0].user_minutes >= summary.by_hand_minutes - 1e-9


@quick
@given(users, results, results, st.randoms())
def test_order_never_matters(user, one, other, rng):
    ordered = episodes("a", one) + episodes("b", other) + episodes("b", one, trial=2)
    first, second = (
        summary_of(listed, baseline="a", **user) for listed in (ordered, rng.sample(ordered, len(ordered)))
    )
    assert (first.configs, first.comparisons, first.sensitivity) == (
        second.configs,
        second.comparisons,
        second.sensitivity,
    )
    turned = summary_of(ordered, baseline="b", **user).comparisons[0]
    assert turned.delta_minutes == pytest.approx(-first.comparisons[0].delta_minutes)


@settings(max_examples=15)
@given(users, results, results)
def test_at_each_bound_of_the_sensitivity_two_configurations_tie(user, one, other):
    table = table_of(episodes("a", one, cost_usd=1) + episodes("b", other, cost_usd=2))
    assert_ties(table, user)


@settings(max_examples=8)
@given(users, st.lists(attempts, min_size=2, max_size=2), st.lists(attempts, min_size=2, max_size=2))
def test_with_follow_ups_the_bounds_are_ties_too(user, one, other):
    assert_ties(table_of(followed_up("a", " ".join(one), 300) + followed_up("b", " ".join(other), 30)), user)


def assert_ties(table, user):
    for assumption in rank(table, User(**user)).summary.sensitivity:
        for bound in (assumption.low, assumption.high):
            if bound is not None and 1e-6 < bound < 1e6:
                first, second = rank(table, User(**{**user, assumption.key: bound})).summary.configs
                assert first.ranked_minutes == pytest.approx(second.ranked_minutes, rel=1e-6, abs=1e-6)
