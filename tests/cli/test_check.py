import re

import pytest

from tests.support.files import write_config
from tests.support.server import refuses
from tests.support.wire import FINISH, turn


@pytest.fixture
def check(cli, serve, calc, tmp_path, any_sandbox, quick_mock):
    def run(answer, exit_code, **settings):
        server = serve(answer)
        real = {"api": "openai-chat", "model": "m", "base_url": server.url, **settings}
        config = write_config(
            tmp_path, {"real": real, "other": {"mock": "distilled"}}, trials=100, sandbox=any_sandbox.name
        )
        result = cli("check", config, exit_code=exit_code)
        assert len(server.requests) == 1
        assert re.search(r"other \(simulated\) +ok +default", result.stdout)
        return result.stdout

    return run


def test_it_reports_the_tier_the_sandbox_and_the_likely_cost_and_length(check, any_sandbox, tmp_path):
    output = check([0.2, *turn(FINISH, tier="priority")], 0, tier="fast", prices={"input": 1, "output": 5})
    assert re.search(r"real +ok +priority", output)
    assert f"Sandbox: {any_sandbox.name}" in output
    cost = r"Likely cost: \$[\d.]+ to \$[\d.]+ \(partly simulated\)"
    assert re.search(rf"200 episodes. {cost}. Likely length: \d+ to \d+ min", output)
    assert not (tmp_path / "reports").exists()


@pytest.mark.parametrize(
    ("answer", "settings", "exit_code", "words"),
    [
        (turn(FINISH), {}, 0, "Likely cost: unknown"),
        (turn(FINISH, tier="default"), {"tier": "fast"}, 1, "was served default"),
        (turn(text="<tool_call>{}"), {}, 1, "tool-call parser"),
        (turn(("finish", {})), {}, 1, "was not valid"),
        (refuses(401, "Bad key"), {}, 3, "real: HTTP 401: Bad key"),
    ],
)
def test_it_says_what_is_wrong(check, answer, settings, exit_code, words):
    assert words in check(answer, exit_code, **settings)
