import json

import jsonschema
import pytest

from tests.support import agent_logs as logs
from tests.support.files import ROOT


def test_the_outputs_follow_the_schema_and_hold_no_prompt_code_or_file_name(cli, tmp_path):
    folder, out = tmp_path / logs.PRIVATE, tmp_path / "out"
    logs.write(folder / f"{logs.PRIVATE}.jsonl", logs.says(0), logs.answers(60, 1), {"type": logs.PRIVATE})
    logs.write(folder / "codex.jsonl", logs.codex("session_meta", 0, id="a"), *logs.codex_turn(100, 2, "one"))
    logs.write(folder / "pi.jsonl", logs.pi(200, "user"), logs.pi_answers(200, 220, model="<img src=x>\x1b[2J"))
    logs.as_database(logs.opencode_tables(), folder)
    printed = cli("usage", folder, "--out", out, "--speedup", 2.5, "--price-factor", 2).output
    data, page = (out / "usage.json").read_text(), (out / "usage.html").read_text()
    jsonschema.validate(json.loads(data), json.loads((ROOT / "schemas/usage.json").read_text()))
    assert [row["agent"] for row in json.loads(data)["rows"]] == ["claude-code", "opencode", "pi", "codex"]
    for text in (printed, page):
        assert "People waited 2 min on 4 prompts, and 86% of that was generation." in text
        assert "Projection, at 2.5 times the speed" in text
        assert "\x1b" not in text
    assert logs.PRIVATE not in printed + data + page
    assert "<img" not in page


def test_headless_logs_alone_give_a_report_with_nothing_to_speed_up(cli, tmp_path):
    log = logs.write(tmp_path / "a.jsonl", logs.says(0, entrypoint="sdk-py"), logs.answers(60, 1))
    printed = cli("usage", log, "--speedup", 2, "--price-factor", 2).output
    assert "Nobody waited" in printed
    assert "nothing to speed up" in printed and "rests on" not in printed


def test_a_projection_from_a_few_prompts_says_so(cli, tmp_path):
    log = logs.write(tmp_path / "a.jsonl", logs.says(0), logs.answers(60, 1))
    assert "That rests on only 1 prompt." in cli("usage", log, "--speedup", 2, "--price-factor", 2).output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Missing argument"),
        (["missing"], "missing: no such file or folder"),
        (["empty"], "empty: found no work"),
        (["logs/storage/message"], "Name the folder above it"),
        (["logs", "--speedup", "2"], "needs both factors"),
        (["logs", "--speedup", "nan", "--price-factor", "2"], "--speedup nan"),
        (["logs", "--speedup", "2", "--price-factor", "0"], "--price-factor 0"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    logs.as_storage(logs.opencode_tables(), tmp_path / "logs")
    assert message in cli("usage", *arguments, "--out", "out", exit_code=2).output
    assert not (tmp_path / "out").exists()
