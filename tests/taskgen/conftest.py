import pytest


@pytest.fixture
def import_tasks(cli, any_sandbox):
    def run(source, *options, exit_code=0):
        arguments = [source, "--out", "got", "--sandbox", any_sandbox.name, *options]
        return cli("tasks", "import", *arguments, exit_code=exit_code)

    return run
