from pathlib import Path

import harness
from tests.support.files import INSTANT, write_config


def test_python_and_the_command_line_make_the_same_run_and_the_same_files(cli, calc, tmp_path, quick_mock):
    def outcomes(run):
        return {one.key: (one.outcome, len(one.turns)) for one in run.episodes}

    def files(folder):
        return {path.relative_to(folder) for path in Path(folder).rglob("*")}

    config = write_config(tmp_path, {"m": {"mock": {**INSTANT, "solve_rate_routine": 0.5}}}, trials=3)
    from_python = harness.run(config, "python")
    cli("run", config, "--out", "command")
    assert outcomes(from_python) == outcomes(harness.load("command"))
    assert files("python") == files("command") > {Path("summary.json"), Path("report.html")}
