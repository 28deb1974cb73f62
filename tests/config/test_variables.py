"""The .env beside a config, and ${NAME} in `base_url`."""

import os
import pickle
from pathlib import Path

import pytest

import harness
from harness.config import load_config
from harness.errors import UsageError
from harness.runner.budget import check_prices
from harness.runner.endpoints import read_secrets
from tests.support.files import write_config
from tests.support.server import refuses
from tests.support.wire import turn

KEY, TOKEN = "sk-from-the-file-123", "path-t0ken-4567"
REAL = {"api": "openai-chat", "model": "m", "api_key_env": "TEST_KEY", "max_retries": 0}


def everything_in(folder):
    return "".join(path.read_text() for path in Path(folder).rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "saved",
    [
        f"TEST_KEY={KEY}".encode("utf-8-sig"),
        f"TEST_KEY={KEY}\r\nOTHER=1\r\n".encode("utf-16"),
        f'# keys\r\n\r\nexport TEST_KEY = "{KEY}"  # ours\r\n'.encode(),
        f"A='{KEY}'\nTEST_KEY=${{A}}\n".encode(),
    ],
)
def test_a_key_comes_from_the_file_unless_the_environment_has_it(tmp_path, monkeypatch, saved):
    (folder := tmp_path / "elsewhere").mkdir()
    (folder / ".env").write_bytes(saved)
    config = load_config(write_config(folder, {"a": REAL}))
    sent_to_a_worker = pickle.dumps(config.with_share(0.5))
    assert read_secrets(config) == read_secrets(pickle.loads(sent_to_a_worker)) == {"a": {"TEST_KEY": KEY}}
    assert "TEST_KEY" not in os.environ and KEY.encode() not in pickle.dumps(config)
    monkeypatch.setenv("TEST_KEY", "exported")
    assert read_secrets(config) == {"a": {"TEST_KEY": "exported"}}
    monkeypatch.setenv("TEST_KEY", "")
    with pytest.raises(UsageError, match="exported but empty"):
        read_secrets(config)


def test_a_missing_key_names_the_file_even_if_that_is_a_virtual_environment(tmp_path):
    (tmp_path / ".env").mkdir()
    with pytest.raises(UsageError, match=f"TEST_KEY=... to {tmp_path}/.env"):
        read_secrets(load_config(write_config(tmp_path, {"a": REAL})))


def test_no_value_reaches_a_command_or_the_run_directory(cli, calc, tmp_path, serve, sandbox_name):
    (folder := tmp_path / "project").mkdir()
    look = f"env; cat {folder}/.env {folder}/shown"
    server = serve(
        turn(("run_command", {"command": look})), refuses(404, f"Cannot POST /{TOKEN}/v1/chat/completions with {KEY}")
    )
    (folder / "shown").write_text("a readable neighbour")
    (folder / ".env").write_text(f"TEST_KEY={KEY}\nTEST_URL={server.url}/{TOKEN}/v1/\nUNUSED=never-asked-for\n")
    configs = {"a": {**REAL, "base_url": "${TEST_URL}"}}
    config = write_config(folder, configs, tasks=[str(calc)], sandbox=sandbox_name, sandbox_read=["."])
    printed = cli("run", config, "--out", "out", exit_code=3).output
    stored, sent = everything_in("out"), str(server.requests)
    assert "a readable neighbour" in sent and "Cannot POST /${TEST_URL}/v1" in stored
    assert [text for text in (KEY, TOKEN, "never-asked-for") if text in stored + printed + sent] == []


def test_only_measuring_needs_the_address_and_a_resumed_run_keeps_it(cli, calc, tmp_path, serve, monkeypatch):
    server = serve(turn(text="Done."), turn(text="Done."))
    configs = {"a": {**REAL, "base_url": "${TEST_URL}/v1"}}
    config = write_config(tmp_path, configs)
    (tmp_path / ".env").write_text(f"TEST_KEY={KEY}\nTEST_URL={server.url}\n")
    assert len(harness.run(config, "out").episodes) == len(server.requests) == 1
    (tmp_path / ".env").write_text(f"TEST_KEY={KEY}\n")
    cli("report", "out")
    cli("gate", "out", "--config", config, "--min-availability", "0")
    assert "m at ${TEST_URL}/v1" in Path("out/report.html").read_text()
    write_config(tmp_path, configs, trials=2)
    assert "variable TEST_URL, which is not set" in cli("run", "--out", "out", exit_code=2).output
    monkeypatch.setenv("TEST_URL", f"{server.url}/other")
    assert "has another value" in cli("run", "--out", "out", exit_code=2).output
    monkeypatch.setenv("TEST_URL", server.url)
    assert len(harness.run(config, "out").episodes) == len(server.requests) == 2


@pytest.mark.parametrize(
    ("url", "value", "message"),
    [
        ("$TEST_URL", "", "with braces"),
        ("http://${TEST_URL:-localhost}/v1", "", "with braces"),
        ("ftp://${TEST_URL}", "", "should look like"),
        ("${TEST_URL}", TOKEN, "with the value of TEST_URL: in `base_url`: it should look like"),
        ("http://${TEST_URL}/v1", f"me:{TOKEN}@localhost", "cannot hold a password"),
        ("${TEST_URL}", "http://localhost/${MORE}", "final value"),
    ],
)
def test_a_bad_address_is_refused_without_quoting_it(tmp_path, monkeypatch, url, value, message):
    monkeypatch.setenv("TEST_URL", value)
    with pytest.raises(UsageError, match=message) as raised:
        load_config(write_config(tmp_path, {"a": {**REAL, "base_url": url}})).with_addresses()
    assert TOKEN not in str(raised.value)


def test_a_budget_uses_the_prices_of_the_host_in_the_variable(tmp_path, monkeypatch):
    configs = {"a": {**REAL, "model": "gpt-4o", "base_url": "https://${TEST_HOST}/v1"}}
    config = load_config(write_config(tmp_path, configs, budget_usd=1))
    monkeypatch.setenv("TEST_HOST", "api.openai.com")
    check_prices(config)
    monkeypatch.setenv("TEST_HOST", "localhost")
    with pytest.raises(UsageError, match="price of `a` is not known"):
        check_prices(config)
