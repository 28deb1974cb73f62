import json
import tempfile
from pathlib import Path

import pytest

import harness
from harness.config import User
from harness.importers import ImportOptions, import_results
from tests.support.files import write_files


@pytest.fixture
def imported(cli, tmp_path):
    """Run `breakeven import`, and return the episodes and the summary."""

    def run(*arguments, out="out"):
        cli("import", *arguments, "--out", out)
        return harness.load(out).episodes, json.loads((tmp_path / out / "summary.json").read_text())

    return run


@pytest.fixture
def read(tmp_path):
    """Write logs, given as {path: JSON value}, and return the trials of these sources or else of them all."""

    def run(logs, *sources, names=()):
        write_files(tmp_path / "logs", {name: json.dumps(value) for name, value in logs.items()})
        paths = [tmp_path / "logs" / source for source in sources or ["."]]
        out = Path(tempfile.mkdtemp(dir=tmp_path))
        import_results(paths, out, ImportOptions(User(), baseline=None, names=names, decimal=None, no_wait=False))
        return harness.load(out).episodes

    return run
