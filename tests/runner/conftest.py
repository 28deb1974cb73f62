import pytest

from tests.support.files import write_config


@pytest.fixture
def config_for(tmp_path, calc, any_sandbox, checked_once):
    def write(url, more=None, model="m", settings=None, **run):
        configs = {"real": {"api": "openai-chat", "model": model, "base_url": url, **(settings or {})}, **(more or {})}
        return write_config(tmp_path, configs, sandbox=any_sandbox.name, **run)

    return write
