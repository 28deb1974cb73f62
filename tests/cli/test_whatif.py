import json

import pytest

import harness
from tests.support.files import PERFECT, write_config


@pytest.fixture
def whatif(cli, tmp_path):
    def run(*settings, source=()):
        result = cli("whatif", *source, *(f"--set={setting}" for setting in settings), "--out", "what")
        return json.loads((tmp_path / "what/summary.json").read_text()), result.stdout

    return run


def test_is_six_times_the_speed_worth_a_fifth_more_mistakes(whatif):
    summary, output = whatif(source=["--full"])
    [pair], saved = summary["comparisons"], (10_000 / 65 - 10_000 / 390) / 60
    assert (summary["winner"], summary["basis"]) == ("fast", "whatif")
    assert (pair["delta_minutes"], pair["break_even_minutes"]) == pytest.approx((1.5 - saved, saved / 0.05))
    assert (
        "What if: the winner is fast" in output
        and "above 42.7: standard" in output
        and "Nothing here was measured" in output
    )


@pytest.mark.parametrize(
    "flip",
    ["hand_minutes=45", "preset=background", "output_tokens=5000", "fast.failure_rate=0.33", "hourly_rate_usd=50"],
)
def test_the_conditions_under_which_the_answer_flips(whatif, flip):
    assert whatif(flip)[0]["winner"] == "standard"


def test_numbers_of_ones_own_as_flags_or_in_a_file(whatif, cli, tmp_path):
    summary, _ = whatif("a.tokens_per_second=100", "b.tokens_per_second=1000", "failure_rate=0.1", "output_tokens=6000")
    assert [(one["name"], one["cost_usd"]) for one in summary["configs"]] == [("b", None), ("a", None)]
    assert summary["comparisons"][0]["delta_minutes"] == pytest.approx(-0.9)
    (tmp_path / "mine.toml").write_text(cli("whatif", "--example").stdout.replace("0.30", "0.5"))
    assert whatif(source=["mine.toml"])[0]["winner"] == "standard"


@pytest.mark.parametrize("rate", ["fast.failure_rate=0.35", "failure_rate=0.35"])
def test_both_numbers_of_one_configuration_change_it_and_keep_the_other(whatif, rate):
    configs = {one["name"]: one for one in whatif("fast.tokens_per_second=500", rate)[0]["configs"]}
    assert {name: one["tokens_per_second"] for name, one in configs.items()} == {"standard": 65, "fast": 500}
    assert (configs["fast"]["solved_rate"], configs["fast"]["cost_usd"]) == pytest.approx((0.65, 1.2))


@pytest.mark.parametrize("names", [["fast", "slow"], ["fast", "standard"], ["mine"]])
def test_a_whole_scenario_takes_nothing_from_the_example(whatif, names):
    summary, _ = whatif(*(f"{name}.tokens_per_second=100" for name in names), "failure_rate=0.1")
    assert {one["name"]: one["cost_usd"] for one in summary["configs"]} == dict.fromkeys(names)


@pytest.mark.parametrize(
    ("setting", "message"),
    [("fast.failure_rate=2", "less than or equal to 1"), ("fix_shar=1", "`fix_share`"), ("new.turns=3", "is missing")],
)
def test_bad_numbers_are_refused(cli, setting, message):
    assert message in cli("whatif", "--set", setting, exit_code=2).stderr


def test_a_stored_run_is_retimed_and_left_as_it_was(whatif, cli, calc, tmp_path):
    mock = {**PERFECT["mock"], "tokens_per_second": 100, "ttft_seconds": 0.2}
    [episode] = harness.run(write_config(tmp_path, {"m": {"mock": mock}}), "out").episodes
    stored = (tmp_path / "out/summary.json").read_text()
    summary, output = whatif("m.tokens_per_second=1", "ttft_seconds=10", source=["out"])
    expected = sum(10 + turn.output_tokens - 1 for turn in episode.turns) + episode.tool_seconds
    assert summary["configs"][0]["wait_minutes"] * 60 == pytest.approx(expected, rel=0.1)
    assert (summary["basis"], summary["configs"][0]["tokens_per_second"]) == ("projection", pytest.approx(1))
    assert "Simulated projection: " in output and "A projection, not a measurement" in output
    assert (tmp_path / "out/summary.json").read_text() == stored
    assert "no configuration `n`" in cli("whatif", "out", "--set", "n.ttft_seconds=1", exit_code=2).stderr
    assert "holds a measured run" in cli("whatif", "out", "--set", "ttft_seconds=1", "--out", "out", exit_code=2).stderr
