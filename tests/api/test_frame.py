import random
from pathlib import Path

import pandas as pd
import pytest

import harness
from tests.compatibility.test_promises import FORMAT_1
from tests.support.episodes import drawn_run, episode, random_follow_ups, series, store


def assert_agrees(run, **user):
    frame, ranked = run.to_frame(**user), [one for one in harness.rank(run, **user).configs if one.rank]
    assert ranked and len(frame) == len(run.episodes)
    for config in ranked:
        rows = frame[frame.config == config.name]
        assert rows.weight.sum() == pytest.approx(1)
        assert (rows.weight * rows.user_minutes).sum() == pytest.approx(config.user_minutes)
        assert (rows.weight * (rows.outcome == "solved")).sum() == pytest.approx(config.solved_rate)
    return frame


@pytest.mark.parametrize("seed", range(4))
def test_the_rows_add_up_to_the_summary(seed):
    rng, episodes = random.Random(seed), random_follow_ups(seed, errors=0.05, tasks=12)
    for one in rng.sample(episodes, 20):
        one.wait_seconds = None
    run = harness.load(store("out", rng.sample(episodes, 66), configs={"c1": {"same_model_as": "c0"}}))
    frame = assert_agrees(run)
    assert (frame.user_minutes - frame.own_minutes).abs().max() > 1
    assert frame.waiting_minutes[frame.wait_seconds.isna()].isna().all()
    assert_agrees(run, max_follow_ups=1, fix_share=0.3, attention=0.5, hand_scale=2, count_retries=True)


def test_a_run_that_stopped_early_has_weights():
    episodes, info = drawn_run()
    (store("out", episodes) / "run.json").write_text(info.model_dump_json())
    frame = assert_agrees(harness.load("out"))
    a, dropped = frame[frame.config == "a"], frame[frame.config == "c"]
    assert a.user_minutes.mean() > 1.5 * (a.weight * a.user_minutes).sum(), "large tasks were drawn more often"
    assert (dropped.weight == 0).all() and dropped.user_minutes.notna().all()


@pytest.mark.parametrize("name", ["run", "imported"])
def test_runs_of_the_first_release(name):
    frame = assert_agrees(harness.load(FORMAT_1 / name))
    assert frame.turns.isna().all() == (name == "imported")


def test_minutes_are_an_episodes_own_and_unknown_is_null():
    run = harness.load(store("out", series("a", "+se", hand_minutes=20)))
    frame = run.to_frame(prompt_minutes=1, attention=1, review_share=0.25, fix_share=1, escape_minutes=0)
    assert list(frame.user_minutes[:2]) == [1 + 1 + 5, 1 + 1 + 5 + 20]
    assert pd.isna(frame.user_minutes[2]) and list(frame.weight) == [0.5, 0.5, 0]
    assert frame[["cost_usd", "model_seconds", "error", "end_reason"]].isna().all(axis=None)
    with pytest.raises(harness.UsageError, match="fix_share"):
        run.to_frame(fix_shar=1)


def test_no_wait_counts_if_a_configuration_has_none():
    frame = assert_agrees(harness.load(store("out", series("a", "++s") + series("b", "+s+", None))))
    assert frame.waiting_minutes.isna().all()


def test_a_run_with_no_results_has_the_same_columns():
    columns = list(harness.load(FORMAT_1 / "run").to_frame())
    assert list(harness.load(store("out", [episode("a", 1, "error")])).to_frame()) == columns
    Path("out/episodes.jsonl").write_text("")
    assert harness.load("out").to_frame().shape == (0, len(columns))
