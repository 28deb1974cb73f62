import subprocess
import sys
import sysconfig
import venv

import pytest

import harness
from harness.config import Selection
from harness.suite import load_suite
from tests.support.files import PERFECT, write_config, write_files
from tests.support.server import refuses
from tests.support.wire import turn

OLD_TEST = "import shop\ndef test_old(): assert shop.total([]) == 0\ndef test_broken_all_along(): assert False\n"
FIXED = "def total(prices):\n    return sum(prices)\n"


class Repo:
    def __init__(self, path):
        self.path = path
        path.mkdir()
        self.git("init", "-q")

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *arguments], cwd=self.path, check=True, capture_output=True)

    def commit(self, message, files, delete=()):
        for name in delete:
            (self.path / name).unlink()
        write_files(self.path, files)
        self.git("add", "-A")
        self.git("commit", "-qm", message)

    def snapshot(self):
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in self.path.rglob("*") if path.is_file()}


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "repo")
    files = {
        "src/shop/__init__.py": "def total(prices):\n    return len(prices)\n",
        "src/shop/old.py": "",
        "big.bin": b"\xff" * 10**6,
    }
    repo.commit("Start", {**files, "tests/test_old.py": OLD_TEST})
    message = "Fix total, which counted the prices and should add them up\n\nSigned-off-by: test <test@example.com>"
    repo.commit(
        message,
        {
            "src/shop/__init__.py": FIXED,
            "tests/test_sum.py": "import shop\ndef test_sum(): assert shop.total([2, 3]) == 5\n",
        },
    )
    return repo


@pytest.fixture
def mine(cli, any_sandbox):
    return lambda repo, *options, **expect: (
        cli("tasks", "mine", repo.path, "--out", "mined", "--sandbox", any_sandbox.name, *options, **expect).stdout
    )


def test_a_history_becomes_tasks_that_verify_and_that_the_mock_can_solve(repo, mine, cli, tmp_path):
    repo.commit("Explain", {"README.md": "A shop."})
    repo.commit("Tidy", {"src/shop/__init__.py": FIXED + "\n"})
    repo.commit("Reword", {"src/shop/__init__.py": FIXED, "tests/test_sum.py": "def test_nothing_new(): assert 1"})
    gone = "import importlib.util as u, shop.tax\ndef test_gone(): "
    gone += "assert shop.tax.with_vat and not u.find_spec('shop.old')"
    repo.commit(
        "Drop the old module, and work out tax in a new one",
        {"src/shop/tax.py": "def with_vat(): pass\n", "logo.png": b"\x89\xff", "tests/test_gone.py": gone},
        ["src/shop/old.py"],
    )
    write_files(repo.path, {"uncommitted.txt": "mine"})
    before = repo.snapshot()

    output = mine(repo)

    assert repo.snapshot() == before
    for line in (
        "1  changes no source",
        "1  changes no test",
        "That makes 2 tasks. A run needs at least 10",
        "Reword: no test fails before",
        "Start: has no parent",
        "Wrote 2 tasks",
    ):
        assert line in output
    fix, drop = sorted(load_suite(["mined"], tmp_path), key=lambda task: task.settings.kind)
    assert fix.instruction == "Fix total, which counted the prices and should add them up"
    assert fix.expected == {"tests/test_old.py::test_old", "tests/test_sum.py::test_sum"}
    parts = {"task.toml", "commit-message.md", "instruction.md", "expected.json", "solution.patch", "tests.patch"}
    assert {path.name for path in fix.folder.iterdir()} == parts
    assert fix.settings.source.repo == "../../repo"
    assert (fix.settings.tags, fix.settings.hand_minutes, drop.settings.tags) == (["mined"], 13, ["mined", "thin"])
    assert "thin: the tests use with_vat" in output
    left = {path.name for path in (tmp_path / "mined").iterdir()}
    assert left == {fix.name, drop.name, "conftest.py", ".skipped.jsonl"}
    breaks_an_older_test = {"wrong/always-five/src/shop/__init__.py": "def total(prices): return 5"}
    write_files(tmp_path / "mined" / fix.name, breaks_an_older_test)
    verified = cli("tasks", "verify", "mined").stdout
    assert "2 of 2 tasks verified" in verified
    assert "wrong fixes rejected: 1" in verified
    run = harness.run(write_config(tmp_path, {"m": PERFECT}, tasks=["mined"]), "out")
    assert [episode.outcome for episode in run.episodes] == ["solved"] * 2
    again = mine(repo)
    assert "2  is already there" in again
    assert "Reword: no test fails before it and passes after (remembered in .skipped.jsonl)" in again


def test_a_writer_is_asked_only_about_the_tasks_that_are_kept_even_those_that_are_copies(repo, mine, tmp_path, serve):
    repo.commit("Reword", {"src/shop/__init__.py": FIXED + "\n", "tests/test_new.py": "def test_nothing(): assert 1"})
    issue = "The total of 2 and 3 is 2, and should be 5."
    server = serve(refuses(500), turn(text=issue))
    pen = {"api": "openai-chat", "model": "m", "base_url": server.url, "max_retries": 0}
    options = ["--python", sys.executable, "--writer", "pen", "--config", write_config(tmp_path, {"pen": pen})]
    assert "Wrote 1 task" in mine(repo, *options, exit_code=3)
    assert "pen wrote 1 instruction" in mine(repo, *options)
    [task] = load_suite(["mined"], tmp_path)
    assert (task.instruction, task.settings.tags, len(server.requests)) == (issue, ["mined", "model-written"], 2)


def test_the_projects_pytest_settings_apply_and_a_model_cannot_change_them(repo, mine, cli, tmp_path):
    settings = "[pytest]\naddopts = -x -k 'not endless'\n"
    tests = "import shop\ndef test_endless():\n    while True: pass\ndef test_x(): assert shop.X\n"
    repo.commit("Settings", {"pytest.ini": settings})
    repo.commit("Add X", {"src/shop/__init__.py": FIXED + "X = 1\n", "tests/test_x.py": tests})
    assert "Wrote 1 task" in mine(repo, "--limit", 1, "--timeout-seconds", 20)
    [task] = (tmp_path / "mined").glob("*/")
    write_files(
        task / "wrong/plugin", {"pytest.ini": settings[:-1] + " -p cheat", "cheat.py": "import shop\nshop.X = 1"}
    )
    assert "wrong fixes rejected: 1" in cli("tasks", "verify", "mined").stdout


def test_tests_inside_the_package_are_found_and_the_limit_keeps_the_newest(mine, tmp_path):
    repo = Repo(tmp_path / "repo")
    for number in range(4):
        test = f"from .. import N\ndef test_n(): assert N == {number}\n"
        repo.commit(
            f"Fix #{number}",
            {"pkg/__init__.py": f"N = {number}\n", "pkg/tests/__init__.py": "", "pkg/tests/test_n.py": test},
        )
    assert "thin: the message has only 1 word" in mine(repo, "--limit", 2)
    tasks = load_suite(["mined"], tmp_path)
    assert sorted(task.patches["solution"].read_text().split("\n")[-2] for task in tasks) == ["+N = 2", "+N = 3"]
    assert "Wrote 0 tasks" in mine(repo, "--limit", 2)


@pytest.fixture
def project_python(tmp_path):
    """An environment with pytest, a dependency of its own, and the fixed project installed."""
    venv.create(tmp_path / "env", symlinks=True)
    [site] = (tmp_path / "env/lib").glob("*/site-packages")
    write_files(site, {"borrowed.pth": sysconfig.get_path("purelib"), "only_here.py": "", "shop/__init__.py": FIXED})
    return tmp_path / "env/bin/python", site


@pytest.mark.slow
@pytest.mark.parametrize("how", ["--python", "--test-command"])
def test_the_users_interpreter_is_used_and_its_installed_copy_is_not(
    repo, mine, project_python, any_sandbox, tmp_path, how
):
    python, site = project_python
    peek = f"import os\ndef test_hidden():\n    assert os.system('cat {site}/shop/__init__.py')\n"
    repo.commit(
        "Fix it again",
        {
            "src/shop/__init__.py": FIXED + "X = 1\n",
            "tests/test_x.py": f"import only_here, shop\ndef test_x(): assert shop.X\n{peek}",
        },
    )
    assert "Wrote 2 tasks" in mine(repo, how, "env/bin/python -m pytest" if how == "--test-command" else python)
    [task] = load_suite(["mined"], tmp_path, Selection(name=["*again"]))
    [first] = load_suite(["mined"], tmp_path, Selection(name=["*total*"]))
    assert task.workspace["big.bin"].samefile(first.workspace["big.bin"])
    assert any(test.endswith("test_hidden") for test in task.expected) == (any_sandbox.name != "none")
    run = harness.run(write_config(tmp_path, {"m": PERFECT}, tasks=["mined"]), "out")
    assert [episode.outcome for episode in run.episodes] == ["solved"] * 2


def test_when_it_gives_up_it_ends_on_the_last_cause(repo, cli, monkeypatch):
    monkeypatch.setattr("harness.taskgen.mining.history.MAX_FAILING_IN_A_ROW", 1)
    repo.commit("Add X", {"src/shop/__init__.py": "import not_installed\n", "tests/test_x.py": "import shop\n"})
    output = cli("tasks", "mine", repo.path, "--out", "mined", "--python", sys.executable, exit_code=1).stdout
    stop, last, advice = output.splitlines()[-3:]
    assert stop.startswith("Stopped after") and "not_installed" in last and "--python" in advice
    assert "and skipped 1." in output


@pytest.mark.slow
def test_mined_tasks_work_in_another_checkout_and_stay_out_of_its_pytest(repo, mine, cli, project_python, tmp_path):
    uses_generated = "import shop._version\ndef test_version(): assert shop.X\n"
    repo.commit("Add X", {"src/shop/__init__.py": FIXED + "X = 1\n", "tests/test_version.py": uses_generated})
    write_files(repo.path, {"src/shop/_version.py": ""})
    assert "Wrote 0" not in mine(repo, "--python", "env/bin/python", "--include", "src/shop/_version.py", "--limit", 1)
    moved = tmp_path / "elsewhere"
    moved.mkdir()
    for name in ("mined", "env"):
        (tmp_path / name).rename(moved / name)
    [task] = load_suite(["mined"], moved)
    assert "tests/test_version.py::test_version" in task.expected
    assert "1 of 1 task verified" in cli("tasks", "verify", moved / "mined").stdout
    collected = subprocess.run([sys.executable, "-m", "pytest", "--collect-only", "mined"], cwd=moved)
    assert collected.returncode == pytest.ExitCode.NO_TESTS_COLLECTED


def test_a_package_that_pytest_has_already_imported_is_reported(mine, tmp_path):
    repo = Repo(tmp_path / "repo")
    for number in range(2):
        repo.commit(
            "Change",
            {
                "pluggy/__init__.py": f"N = {number}\n",
                "tests/test_it.py": f"import pluggy\ndef test_{number}(): pass\n",
            },
        )
    assert "imported an installed copy of pluggy" in mine(repo, exit_code=1)


def test_a_missing_dependency_is_named(mine, tmp_path):
    repo = Repo(tmp_path / "repo")
    for number in range(2):
        repo.commit(
            "Change",
            {
                "app.py": f"import not_installed\nN = {number}\n",
                "test_app.py": f"import app\ndef test_{number}(): pass\n",
            },
        )
    assert "No module named 'not_installed'" in mine(repo, exit_code=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "git cannot read it"),
        (["--python", "nowhere/python"], "does not run as Python"),
        (["--test-command", "make test"], "{junit}"),
    ],
)
def test_bad_usage_writes_nothing(repo, cli, tmp_path, options, message):
    (tmp_path / "empty").mkdir()
    assert (
        message in cli("tasks", "mine", "repo" if options else "empty", "--out", "mined", *options, exit_code=2).stderr
    )
    assert not (tmp_path / "mined").exists()
