import json
import re
import subprocess
import sys

import pytest

import harness
from harness.config import load_config
from tests.support.files import INSTANT, write_config, write_files


def test_init_writes_a_valid_config_and_overwrites_nothing(cli, tmp_path):
    cli("init")
    assert len(load_config(tmp_path / "breakeven.toml").configs) == 2
    (tmp_path / "breakeven.toml").write_text("mine")
    assert "already exists" in cli("init", exit_code=2).stderr
    assert (tmp_path / "breakeven.toml").read_text() == "mine"


def test_the_examples_in_the_starter_config_are_valid_once_uncommented(cli, tmp_path):
    cli("init")
    path = tmp_path / "breakeven.toml"
    path.write_text(re.sub(r"^# (?=\[|\w+ = )", "", path.read_text(), flags=re.MULTILINE))
    configs = load_config(path).configs
    assert configs["distilled"].key_variable == "CEREBRAS_API_KEY"
    assert {"standard", "fast", "gateway", "gpt-small-low", "gpt-large-high"} < set(configs)


def test_report_ranks_a_run_again_under_other_values(cli, calc, tmp_path, quick_mock):
    config = write_config(tmp_path, {"m": {"mock": {**INSTANT, "solve_rate_routine": 1}}})
    before = harness.rank(harness.run(config, "out")).configs[0].user_minutes
    cli("report", "out", "--out", "again", "--set", "review_share=0.45")
    [after] = json.loads((tmp_path / "again/summary.json").read_text())["configs"]
    assert after["user_minutes"] == pytest.approx(before + 0.2 * 5)
    assert "Did you mean `fix_share`?" in cli("report", "out", "--set", "fixshare=1", exit_code=2).stderr
    harness.run(config, "second")
    assert harness.rank(["out", "second", "out"]).configs[0].episodes == 2


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "not a run directory"),
        ({"run.json": "{"}, "damaged"),
        ({"run.json": '{"format": 99}'}, "Upgrade breakeven"),
    ],
)
def test_report_says_what_is_wrong_with_a_folder(cli, tmp_path, files, message):
    write_files(tmp_path, files)
    assert message in cli("report", tmp_path, exit_code=2).stderr


def test_run_with_no_config_points_to_init(cli):
    assert "breakeven init" in cli("run", exit_code=2).stderr


def test_a_new_task_verifies_and_a_weak_test_is_caught(cli, tmp_path):
    cli("tasks", "new", "suite/mine")
    assert "mine" in cli("tasks", "list", "suite").stdout
    assert "1 of 1 task verified" in cli("tasks", "verify", "suite").stdout
    write_files(
        tmp_path / "suite/mine", {"tests/test_calc.py": "import calc\ndef test_it(): assert calc.add(2, 3) == 5"}
    )
    assert "wrong/drops-signs passes" in cli("tasks", "verify", "suite", exit_code=1).stdout


def test_help_imports_nothing_heavy():
    code = "import sys, harness.cli; print({'pandas', 'openai', 'anthropic', 'pydantic', 'aiohttp'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
