import harness
from tests.support.files import write_config
from tests.support.wire import FINISH, turn


def test_shards_share_the_budget_and_one_that_is_missing_is_noticed(cli, serve, suite, tmp_path, checked_once):
    settings = {"api": "openai-chat", "model": "m", "base_url": serve(turn(FINISH)).url}
    settings["prices"] = {"input": 10_000, "output": 0}
    config = write_config(tmp_path, {"a": settings}, tasks=suite, budget_usd=4)
    cli("run", config, "--out", "one", "--shard", "1/3", exit_code=3)
    cli("run", config, "--out", "two", "--shard", "2/3")
    assert [len(harness.load(folder).episodes) for folder in ("one", "two")] == [1, 1]

    assert "of 3 shards, this lacks 3" in cli("report", "one", "two", "--out", "both", exit_code=3).stdout
    assert "lacks 1 and 3" in cli("report", "two", "--out", "lone", exit_code=3).stdout
    assert harness.rank("both").configs[0].not_run == 1
    assert "shard 1 of 3 is missing" in cli("gate", "two", "--min-solved-rate", "0", exit_code=3).stdout
    assert "holds a run of its own" in cli("report", "one", "two", "--out", "one", exit_code=2).stderr
    for shard in ("0/2", "3/2", "2", "1/5"):
        assert "--shard" in cli("run", config, "--shard", shard, exit_code=2).stderr
