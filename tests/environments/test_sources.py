import json
from contextlib import closing

import pytest

import harness
from harness.environments import build_task, cache_root
from harness.suite import load_task
from harness.verify import changed_files, new_workspace, sandbox_for_tasks
from tests.support.files import PERFECT, write_config
from tests.support.repositories import RIGHT, TEST, WRONG, commit, git, write_source_task
from tests.support.wire import FINISH, turn


@pytest.fixture
def built(tmp_path, sandbox_name):
    task = load_task(write_source_task(tmp_path / "calc"))
    sandbox = sandbox_for_tasks(sandbox_name, [task], optional=False)
    return build_task(task, sandbox), sandbox


def shell(command, workspace, sandbox):
    return sandbox.run(["/bin/sh", "-c", command], workspace, 60).output


def test_the_workspace_is_one_commit_and_nothing_later_can_be_read(built, tmp_path):
    task, sandbox = built
    with closing(new_workspace(task, sandbox)) as workspace:
        assert shell("git rev-list --count --all; git status --short", workspace, sandbox) == "1\n"
        everything = "git cat-file --batch-all-objects --batch"
        others = f"cat {tmp_path}/calc-repo/calc.py {tmp_path}/calc/solution.patch {task.solution.files['calc.py']}"
        seen = shell(f"{everything}; {others}", workspace, sandbox)
        assert "a - b" in seen and "a + b" not in seen and "secret" not in seen


def test_what_one_episode_changes_no_other_sees(built):
    task, sandbox = built
    with closing(new_workspace(task, sandbox)) as first, closing(new_workspace(task, sandbox)) as second:
        assert "+# more" in shell("echo '# more' >> calc.py; rm README; touch new; git diff", first, sandbox)
        changed = changed_files(task, first)
        assert (sorted(changed.files), changed.deletes) == (["calc.py", "new"], ("README",))
        assert shell("ls; cat calc.py", second, sandbox) == f"README\ncalc.py\n{WRONG}"


def test_the_mock_works_a_task_with_a_source(cli, tmp_path, quick_mock):
    write_source_task(tmp_path / "calc")
    cli("run", write_config(tmp_path, {"perfect": PERFECT}), "--out", "out")
    run = harness.load("out")
    assert (run.episodes[0].outcome, run.episodes[0].files_changed) == ("solved", 1)
    assert "+    return a + b" in run.transcript(run.episodes[0]).diff


def test_editing_a_test_that_the_patch_leaves_alone_solves_nothing(cli, serve, tmp_path):
    old_test = "from calc import add\ndef test_zero(): assert add(0, 0) == 0\n"
    files = {"calc.py": WRONG, "tests/test_old.py": old_test}
    write_source_task(tmp_path / "calc", files, verify={"run": ["tests"]})
    cheat = {"calc.py": "def add(a, b): return 2", "tests/test_old.py": "def test_zero(): pass"}
    server = serve(turn(*(("write_file", {"path": name, "content": text}) for name, text in cheat.items()), FINISH))
    cli(
        "run", write_config(tmp_path, {"m": {"api": "openai-chat", "model": "m", "base_url": server.url}}), "--out", "o"
    )
    assert harness.load("o").episodes[0].outcome == "silent"


def test_a_url_is_fetched_and_patches_may_delete_and_rename(cli, tmp_path):
    files, solution = (
        {"old.py": RIGHT, "calc.py": WRONG},
        {"old.py": None, "new.py": RIGHT, "calc.py": "from new import *"},
    )
    tests = {"tests/test_calc.py": f"{TEST}    import os; assert not os.path.exists('old.py')\n"}
    settings = write_source_task(tmp_path / "calc", files, solution, tests) / "task.toml"
    settings.write_text(settings.read_text().replace("../calc-repo", (tmp_path / "calc-repo").as_uri()))
    assert "1 of 1 task verified" in cli("tasks", "verify", "calc").stdout


def test_a_missing_commit_and_a_stale_patch_are_named(cli, tmp_path):
    task = write_source_task(tmp_path / "calc")
    (task / "solution.patch").write_text((task / "solution.patch").read_text().replace("a - b", "a * b"))
    assert "solution.patch does not apply" in cli("tasks", "build", task, exit_code=1).stdout
    (task / "task.toml").write_text(f'[source]\nrepo = "../calc-repo"\ncommit = "{"1" * 40}"')
    assert f"the commit {'1' * 40} cannot be read" in cli("tasks", "build", task, exit_code=1).stdout


def test_the_hash_follows_the_commit_and_the_patches_but_not_the_repositorys_place(tmp_path):
    task = write_source_task(tmp_path / "calc")
    settings, first = (task / "task.toml").read_text(), load_task(task).info.hash
    (task / "task.toml").write_text(settings.replace("../calc-repo", "https://example.com/calc.git"))
    assert load_task(task).info.hash == first
    base = git(tmp_path / "calc-repo", "rev-parse", "HEAD~2").strip()
    (task / "task.toml").write_text(settings.replace(base, commit(tmp_path / "calc-repo", {})))
    second = load_task(task).info.hash
    (task / "tests.patch").write_text((task / "tests.patch").read_text().replace("== 2", "== 3"))
    assert len({first, second, load_task(task).info.hash}) == 3


def test_a_check_is_made_once_and_again_when_the_task_changes(cli, calc, tmp_path, monkeypatch):
    config = write_config(tmp_path, {"perfect": PERFECT})
    cli("tasks", "verify", calc)
    [remembered] = (cache_root() / "checks").iterdir()
    assert json.loads(remembered.read_text())[0]
    monkeypatch.setattr("harness.verify.task_check.check_task", lambda *_, **__: pytest.fail("checked again"))
    cli("run", config, "--out", "first")
    monkeypatch.undo()
    monkeypatch.setenv("BREAKEVEN_CACHE", str(remembered.parents[1]))
    (calc / "solution/calc.py").write_text(WRONG)
    assert "the solution fails" in cli("run", config, "--out", tmp_path / "second", exit_code=2).output
