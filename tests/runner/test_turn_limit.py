"""The default of `max_turns`, and runs that began under the former one."""

import harness
from tests.support.wire import FINISH, FIX, turn

LOOKS = [turn(("read_file", {"path": f"{number}.py"})) for number in range(45)]


def test_a_model_that_needs_more_than_40_turns_gets_them(cli, serve, config_for):
    cli("run", config_for(serve(*LOOKS, turn(FIX, FINISH)).url), "--out", "out")
    run = harness.load("out")
    assert (run.config.run.max_turns, run.episodes[0].outcome, len(run.episodes[0].turns)) == (250, "solved", 46)


def test_a_run_begun_under_40_turns_goes_on_under_40(cli, serve, config_for):
    url = serve(turn(FIX, FINISH), *LOOKS).url
    cli("run", config_for(url, max_turns=40), "--out", "out")
    assert "Keeping `max_turns` at 40" in cli("run", config_for(url, trials=2), "--out", "out").stderr
    assert [len(one.turns) for one in harness.load("out").episodes] == [1, 40]
    assert "was 40 and is now 250" in cli("run", config_for(url, max_turns=250), "--out", "out", exit_code=2).stderr


def test_a_run_under_40_turns_is_a_baseline_for_one_under_the_default(cli, serve, config_for, suite):
    url = serve(*[[1, *turn(FIX, FINISH)]] * 4, turn(FIX, FINISH)).url  # slower at first, so that noise fails nothing
    cli("run", config_for(url, tasks=suite, max_turns=40), "--out", "old")
    cli("run", config_for(url, tasks=suite), "--out", "new")
    assert "`max_turns` was 40 and is now 250" in cli("gate", "new", "--baseline", "old").stdout


def test_two_turn_limits_are_ranked_together_only_if_no_episode_reached_the_lower(cli, serve, config_for):
    url = serve(turn(FINISH), turn(FINISH), turn(FIX), turn(FINISH)).url
    for out, limit in (("low", 2), ("short", 250), ("long", 250)):
        cli("run", config_for(url, max_turns=limit), "--out", out)
    assert harness.rank(["low", "short"]).configs[0].episodes == 2
    for runs in (["low", "long"], ["long", "short", "low"], ["short", "low", "long"], ["short", "long", "low"]):
        assert "`max_turns` was" in cli("report", *runs, "--out", "all", exit_code=2).stderr
