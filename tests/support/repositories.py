"""Small git repositories, and tasks that name them."""

import subprocess

from tests.support.files import toml, write_files

WRONG, RIGHT = "def add(a, b):\n    return a - b\n", "def add(a, b):\n    return a + b\n"
TEST = "from calc import add\n\n\ndef test_adds():\n    assert add(1, 1) == 2\n"


def git(repo, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", "-C", repo, *identity, *arguments], check=True, capture_output=True).stdout.decode()


def commit(repo, files, message="A change"):
    """Makes the repository if it is not there. A file whose text is None is deleted. Returns the hash."""
    repo.mkdir(parents=True, exist_ok=True)
    git(repo, "init", "--quiet", "--initial-branch=main")
    write_files(repo, {name: text for name, text in files.items() if text is not None})
    for name in (name for name, text in files.items() if text is None):
        (repo / name).unlink()
    git(repo, "add", "--all")
    git(repo, "commit", "--quiet", "--allow-empty", "-m", message)
    return git(repo, "rev-parse", "HEAD").strip()


def write_source_task(folder, files=None, solution=None, tests=None, **tables):
    """A repository beside `folder` with three commits: the files, the tests, and the solution."""
    repo = folder.with_name(f"{folder.name}-repo")
    base = commit(repo, files or {"calc.py": WRONG, "README": "A calculator.\n"})
    tested = commit(repo, tests or {"tests/test_calc.py": TEST})
    solved = commit(repo, solution or {"calc.py": RIGHT}, "The secret fix")
    tables = {"source": {"repo": f"../{repo.name}", "commit": base}, **tables}
    task = {
        "task.toml": "".join(f"{name} = {toml(table)}\n" for name, table in tables.items()),
        "instruction.md": "add(1, 1) gives 0. Make it add.",
        "tests.patch": git(repo, "diff", "--binary", base, tested),
        "solution.patch": git(repo, "diff", "--binary", tested, solved),
    }
    write_files(folder, task)
    return folder
