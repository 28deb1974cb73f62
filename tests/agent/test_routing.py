import json

import pytest

import harness
from harness.config import load_config
from harness.errors import UsageError
from tests.support.files import INSTANT, PERFECT, write_config, write_files
from tests.support.wire import FINISH, FIX, GIVE_UP, turn

NOTE = ("write_file", {"path": "note", "content": "from the fast one"})


@pytest.fixture
def route(serve, calc, tmp_path, any_sandbox, checked_once):
    """Two servers on two APIs. Each ends its own configuration's episode at once, and scripts the routed one."""

    def run(fast, full, limits=None, **settings):
        def servers_config(url, api, price):
            return {"api": api, "model": "m", "base_url": url, "prices": {"input": 0, "output": price * 50_000}}

        quick, strong = (
            serve(turn(FINISH), *fast),
            serve(turn(FINISH, api="anthropic"), *(turn(*calls, api="anthropic") for calls in full)),
        )
        configs = {
            "quick": servers_config(quick.url, "openai-chat", 1),
            "strong": servers_config(strong.url, "anthropic", 100),
        }
        limits = {"sandbox": any_sandbox.name, **(limits or {})}
        harness.run(write_config(tmp_path, configs, **limits), "out")
        configs["routed"] = {"route": {"fast": "quick", "full": "strong", **settings}}
        stored = harness.run(write_config(tmp_path, configs, **limits), "out")
        return stored.episodes[-1], quick.requests[1:], strong.requests[1:]

    return run


@pytest.mark.parametrize(
    ("labels", "by"), [(["routine"], "quick"), (["Bugfix"], "quick"), (["feature", "hard"], "strong")]
)
def test_a_route_by_label_sends_a_task_to_the_matching_configuration(route, labels, by):
    episode, _, _ = route([turn(FIX, FINISH)], [(FIX, FINISH)], by="label", fast_labels=labels)
    assert (episode.config, episode.outcome, [one.by for one in episode.turns]) == ("routed", "solved", [by])


@pytest.mark.parametrize(
    ("fast", "reason"),
    [
        ([turn(NOTE, GIVE_UP)], "gave_up"),
        ([turn(NOTE, ("nope", {}), ("read_file", "{"))], "fault_limit"),
        ([turn(NOTE), turn(("list_files", {}))], "turn_limit"),
    ],
)
def test_escalation_hands_over_the_workspace_and_charges_for_both(route, fast, reason):
    full = [(("read_file", {"path": "note"}),), (FIX, FINISH)]
    episode, _, strong = route(fast, full, by="escalation", max_faults=2, limits={"max_turns": 2})
    assert (episode.outcome, [one.by for one in episode.turns]) == ("solved", ["quick"] * len(fast) + ["strong"] * 2)
    assert episode.cost_usd == pytest.approx(len(fast) + 200)
    assert episode.model_seconds == pytest.approx(sum(one.seconds for one in episode.turns))
    [opening] = strong[0]["messages"]
    assert "returns the wrong result" in opening["content"] and reason in opening["content"]
    assert "from the fast one" in json.dumps(strong[1])


def test_a_fast_model_that_stays_empty_is_taken_over(route):
    episode, _, _ = route([turn()], [(FIX, FINISH)], by="escalation")
    assert (episode.outcome, [one.by for one in episode.turns]) == ("solved", ["quick", "quick", "strong"])


def test_another_models_changes_do_not_make_an_empty_turn_look_done(route):
    episode, _, strong = route([turn(NOTE, GIVE_UP)], [()], by="escalation")
    assert (episode.outcome, episode.end_reason, len(strong)) == ("admitted", "empty_reply", 2)


def test_a_router_cannot_see_the_hidden_tests(route):
    episode, _, strong = route([turn(FINISH)], [(FIX, FINISH)], by="escalation")
    assert (episode.outcome, strong) == ("silent", [])


def test_delegation(route):
    look = ("read_file", {"path": "calc.py"})
    full = [(look, ("delegate", {}), ("delegate", {"task": "Flip the sign."}), look), (FINISH,)]
    episode, quick, strong = route([turn(FIX), turn(FINISH)], full, by="delegation", limits={"max_turns": 2})
    assert (episode.outcome, [one.by for one in episode.turns]) == ("solved", ["strong", "quick", "quick", "strong"])
    assert [(call.name, call.fault) for call in episode.turns[0].calls] == [
        ("read_file", None),
        ("delegate", "schema"),
        ("delegate", None),
        ("read_file", None),
    ]
    assert episode.cost_usd == pytest.approx(202)
    assert episode.tool_seconds == pytest.approx(sum(call.seconds for one in episode.turns for call in one.calls))
    assert quick[0]["messages"][1:] == [{"role": "user", "content": "Flip the sign."}]
    assert "delegate" not in json.dumps(quick[0]["tools"])
    assert "The helper stopped (done). It said: Fixed." in json.dumps(strong[1])


@pytest.mark.parametrize("by", ["label", "escalation", "delegation"])
def test_the_mock_works_each_route(cli, calc, tmp_path, quick_mock, by):
    write_files(calc, {"task.toml": f'difficulty = "{"hard" if by == "label" else "routine"}"'})
    clumsy = {"mock": {**INSTANT, "solve_rate_routine": 0, "solve_rate_hard": 0, "give_up_share": 1, "fault_rate": 0}}
    config = write_config(
        tmp_path, {"routed": {"route": {"by": by, "fast": "clumsy", "full": "sure"}}, "clumsy": clumsy, "sure": PERFECT}
    )
    routed = harness.rank(harness.run(config, "out")).config("routed")
    assert (routed.solved_rate, routed.simulated, routed.faults) == (1, True, {})
    assert set(routed.turns_by) == ({"sure"} if by == "label" else {"sure", "clumsy"})
    assert "The run has 3 episodes" in cli("check", config).stdout


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"route": {"by": "label", "fast": "r", "full": "a"}}, "no configuration with a model"),
        ({"route": {"by": "label", "fast": "a", "full": "a"}, "tier": "fast"}, "`route` and `tier`"),
    ],
)
def test_a_bad_route_is_refused(tmp_path, table, message):
    with pytest.raises(UsageError, match=message):
        load_config(write_config(tmp_path, {"a": PERFECT, "r": table}))
