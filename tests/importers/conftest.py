import json

import pytest

import harness


@pytest.fixture
def imported(cli, tmp_path):
    """Run `breakeven import`, and return the episodes and the summary."""

    def run(*arguments, out="out"):
        cli("import", *arguments, "--out", out)
        return harness.load(out).episodes, json.loads((tmp_path / out / "summary.json").read_text())

    return run
