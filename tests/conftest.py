import functools
import gc
import json
import os
import ssl
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import harness
from harness.cli import cli as command_line
from harness.errors import UsageError
from harness.sandbox import Workspace, open_sandbox
from tests.support import shortcuts
from tests.support.files import unavailable, write_config, write_task
from tests.support.server import Server

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Without cached bytecode, every process that a test starts would spend seconds compiling the SDKs.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# With no credentials, the clouds' libraries would ask an instance's metadata address. Google's reads this on import.
os.environ["NO_GCE_CHECK"] = "true"
NO_METADATA = {"AWS_EC2_METADATA_DISABLED": "true", "AZURE_TOKEN_CREDENTIALS": "EnvironmentCredential"}
# The SDKs and pandas make a large heap, which the collector would otherwise walk again and again.
gc.set_threshold(50_000)
open_once = functools.cache(open_sandbox)


@pytest.fixture(autouse=True, scope="session")
def certificates_read_once():
    """Every HTTP client reads the system's certificates, which takes longer than most tests' requests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ssl.create_default_context", functools.cache(ssl.create_default_context))
        yield


@pytest.fixture(autouse=True)
def in_empty_folder_with_no_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BREAKEVEN_CACHE", f"{tmp_path}-cache")
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "AWS_", "AZURE_", "GOOGLE_")) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    for name, value in NO_METADATA.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def cli():
    def invoke(*arguments, exit_code=0):
        result = CliRunner().invoke(command_line, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == exit_code, result.output
        return result

    return invoke


@pytest.fixture
def serve():
    servers = []

    def start(*answers, **options):
        servers.append(Server(answers, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def calc(tmp_path):
    return write_task(tmp_path / "calc")


@pytest.fixture(scope="session")
def any_sandbox():
    return open_sandbox("auto", optional=True)


@pytest.fixture(params=["bubblewrap", "landlock"])
def sandbox_name(request):
    try:
        open_once(request.param)
    except UsageError as error:
        unavailable(str(error))
    return request.param


@pytest.fixture
def workspace():
    workspace = Workspace()
    yield workspace
    workspace.close()


@pytest.fixture
def checked_once(monkeypatch):
    """Hundreds of tests run the same task to the same few endings. Each is verified once, and then remembered."""
    monkeypatch.setattr("harness.sandbox.select._problem", shortcuts.try_sandbox)
    monkeypatch.setattr("harness.verify.task_check.check_task", shortcuts.check_task)
    monkeypatch.setattr("harness.verify.outcome.run_hidden_tests", shortcuts.run_hidden_tests)


@pytest.fixture
def quick_mock(monkeypatch, checked_once):
    """For tests that run the mock and do not depend on its timing."""
    monkeypatch.setattr("harness.runner.endpoints.running_mock", shortcuts.mock_in_a_thread)


@pytest.fixture
def play(serve, cli, calc, tmp_path, any_sandbox, checked_once):
    """Run the one-line bug, through the command line, against a server that gives these answers."""

    def run(*answers, api="openai-chat", limits=None, exit_code=0, out="out", **settings):
        server = serve(*answers)
        settings = {"api": api, "model": "m", "base_url": server.url, **settings}
        configs = {"model": {key: value for key, value in settings.items() if value is not None}}
        config = write_config(tmp_path, configs, **{"sandbox": any_sandbox.name, **(limits or {})})
        result = cli("run", config, "--out", out, exit_code=exit_code)
        stored = harness.load(out)
        episode = stored.episodes[0]
        return SimpleNamespace(
            server=server,
            result=result,
            episodes=stored.episodes,
            episode=episode,
            transcript=stored.transcript(episode),
            faults=[call.fault for turn in episode.turns for call in turn.calls],
            summary=json.loads((tmp_path / out / "summary.json").read_text()),
        )

    return run
