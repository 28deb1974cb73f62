"""The CI examples: linted, and their own shell commands run on a small simulated suite."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.files import INSTANT, ROOT, toml, write_task

pytestmark = pytest.mark.slow
EXAMPLES = ROOT / "examples/ci"


def test_actionlint_finds_nothing():
    if not shutil.which("actionlint"):
        pytest.skip("needs actionlint, which .ci/run installs where micromamba is present")
    subprocess.run(["actionlint", *EXAMPLES.glob("github-*.yml")], check=True)


@pytest.fixture(autouse=True)
def project(in_empty_folder_with_no_keys, tmp_path):
    for name in ("one", "two"):
        write_task(tmp_path / "suite" / name, {"task.toml": "tags = ['smoke']"})
    # Two tasks can rule out no margin, so a gate that compares minutes is inconclusive here.
    configure(solving=1)


def configure(solving):
    profile = toml({**INSTANT, "fault_rate": 0, "solve_rate_routine": solving})
    text = (EXAMPLES / "breakeven.toml").read_text().replace('"builtin"', '"suite"').replace("trials = 3", "trials = 1")
    text = text.replace('"standard"', profile).replace('"fast"', profile)
    # Instant replies take as long as this machine happens to need.
    Path("breakeven.toml").write_text(text.replace("[gate]", "[gate]\nspeed_tolerance = 0.99"))


def shell(script, **variables):
    variables |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "GITHUB_STEP_SUMMARY": "job.md"}
    variables |= {"GITHUB_OUTPUT": "outputs"}
    return subprocess.run(["bash", "-ec", script], env=os.environ | variables).returncode


def steps(file, job):
    found = yaml.safe_load((EXAMPLES / file).read_text())["jobs"][job]["steps"]
    return [step["run"] for step in found if "run" in step and not step["name"].startswith("Install")]


def assert_two_nights_link_to_reports(root, uploaded):
    nights = json.loads((root / "tonight/history.json").read_text())["nights"]
    reports = {(root / "tonight" / night["report"]).resolve() for night in nights}
    assert all("breakeven.gate" in report.with_name("junit.xml").read_text() for report in reports)
    assert len(reports) == 2 and reports <= {path.resolve() for pattern in uploaded for path in root.glob(pattern)}


def test_the_nightly_workflow_pins_a_baseline_and_keeps_each_night(tmp_path):
    assert shell("git init -q --bare origin.git") == 0
    for night, solving, codes in (("first", 1, [0, 0, 0, 3, 0]), ("second", 0, [0, 0, 0, 3, 0])):
        configure(solving)
        assert shell(f"git clone -q origin.git {night} && cp -r suite breakeven.toml {night}") == 0
        assert [shell(f"cd {night}\n{step}") for step in steps("github-nightly.yml", "measure")] == codes
    assert "baseline" not in Path("first/tonight/junit.xml").read_text()
    assert "no worse than the baseline" in Path("second/job.md").read_text()
    upload = yaml.safe_load((EXAMPLES / "github-nightly.yml").read_text())["jobs"]["measure"]["steps"][-1]
    assert_two_nights_link_to_reports(Path("second"), upload["with"]["path"].split())
    assert Path("first/outputs").read_text() == Path("second/outputs").read_text(), "the cache is saved only once"
    write_task(tmp_path / "second/suite/three", {"tests/extra.txt": ""})
    assert shell(f"cd second\nbreakeven tasks verify suite/three\n{steps('github-nightly.yml', 'measure')[2]}") == 0
    assert len(set(Path("second/outputs").read_text().split())) == 2, "and again once it holds more"
    assert Path("second/runs/baseline/run.json").read_text() == Path("first/tonight/run.json").read_text()


def test_the_nightly_workflow_passes_healthy_nights_of_a_config_with_no_gate_table():
    config = Path("breakeven.toml")
    # Instant replies take as long as this machine happens to need, which is all that this table allows for.
    config.write_text(re.sub(r"(?s)\[gate\].*?\n\n", "[gate]\nspeed_tolerance = 0.99\n\n", config.read_text()))
    _, measure, _, gate, _ = steps("github-nightly.yml", "measure")
    assert [shell(step) for step in (measure, gate, measure, gate)] == [0, 0, 0, 0]
    assert "no worse than the baseline" in Path("job.md").read_text()


def test_the_pull_request_workflow_merges_its_shards_and_comments():
    [measure], (gate, comment) = (steps("github-pull-request.yml", job) for job in ("measure", "gate"))
    assert [shell(measure, SHARD=shard) for shard in "12"] == [0, 0]
    assert shell(gate) == 3
    assert shell(f'gh() {{ cp "$5" comment.md; }}\n{comment}', PULL_REQUEST="1") == 0
    assert "to rule out 20 minutes" in Path("comment.md").read_text() == Path("job.md").read_text()


def test_the_gitlab_job_measures_every_night_and_leaves_what_it_declares():
    job = yaml.safe_load((EXAMPLES / "gitlab-ci.yml").read_text())["breakeven"]
    cache = job["variables"]["BREAKEVEN_CACHE"].replace("$CI_PROJECT_DIR", os.getcwd())
    for _ in range(2):
        assert shell("\n".join(job["script"]), BREAKEVEN_CACHE=cache) == 3
    assert_two_nights_link_to_reports(Path(), job["artifacts"]["paths"])
    assert "breakeven.gate" in Path(job["artifacts"]["reports"]["junit"]).read_text()
    [runs], [built] = (one["paths"] for one in job["cache"])
    assert Path(runs, "baseline/run.json").exists() and list(Path(built, "checks").iterdir())
