import pytest

from tests.support.files import write_config, write_task


@pytest.fixture
def config_for(tmp_path, calc, any_sandbox, quick_mock):
    def write(url, more=None, model="m", settings=None, **run):
        configs = {"real": {"api": "openai-chat", "model": model, "base_url": url, **(settings or {})}, **(more or {})}
        return write_config(tmp_path, configs, sandbox=any_sandbox.name, **run)

    return write


@pytest.fixture
def suite(tmp_path):
    for number in range(4):
        write_task(tmp_path / f"suite/task{number}", {"instruction.md": f"Fix add, case {number}."})
    return ["suite"]
