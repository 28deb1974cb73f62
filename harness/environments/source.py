"""From a [source] to a repository with one commit, and from a patch to the files that it changes."""

import os
import re
import subprocess
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from harness.environments.cache import cache_folder, cache_key, locked
from harness.environments.errors import BuildError, retry_downloads
from harness.suite import Source, Task
from harness.temporary import TemporaryFolder

# A workspace's repository is made with none of the user's settings, so that it is the same on every machine.
_NO_USER_SETTINGS = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "XDG_CONFIG_HOME": os.devnull,
    **{f"GIT_{role}_DATE": "2020-01-01T00:00:00Z" for role in ("AUTHOR", "COMMITTER")},
}
_WORKSPACE_CONFIG = """
[core]
	checkStat = minimal
	trustctime = false
[gc]
	auto = 0
[user]
	name = breakeven
	email = breakeven@localhost
"""
# As in a hook, these would point git at another repository.
_REDIRECTING = re.compile(r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|.*OBJECT_DIRECTOR.*)")


def _git(
    folder: Path, *arguments: str | Path, given: bytes = b"", variables: Mapping[str, str] = _NO_USER_SETTINGS
) -> bytes:
    environment = {name: value for name, value in os.environ.items() if not _REDIRECTING.fullmatch(name)}
    done = subprocess.run(
        ["git", "-C", folder, *arguments],
        input=given,
        capture_output=True,
        env={**environment, "GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0", **variables},
    )
    if done.returncode:
        raise BuildError(f"`git {arguments[0]}` failed.", done.stderr.decode(errors="replace"))
    return done.stdout


def pack_commit(task: Task) -> bytes:
    """The task's commit and its files as a git pack, with no history."""
    source = task.settings.source
    assert source
    repository = task.local_repository or _fetched(source)
    if not repository.is_dir():
        raise BuildError(f"`repo` is {repository}, which is not there. A path starts from the task's folder.")
    try:
        objects = _git(repository, "rev-list", "--objects", "--no-walk", f"{source.commit}^{{commit}}", variables={})
        return _git(repository, "pack-objects", "--stdout", "--quiet", "--window=0", given=objects, variables={})
    except BuildError as error:
        raise BuildError(
            f"the commit {source.commit} cannot be read from {repository}. Check `repo` and `commit`; a shallow clone "
            "needs `git fetch --unshallow`.",
            error.output,
        ) from None


def unpack_commit(pack: bytes, commit: str, folder: Path) -> None:
    """Makes `folder` a repository that holds the pack's objects."""
    object_format = ["--object-format=sha256"] if len(commit) == 64 else []
    _git(folder, "init", "--quiet", "--template=", "--initial-branch=main", *object_format)
    _git(folder, "index-pack", "--stdin", given=pack)
    (folder / ".git/shallow").write_text(f"{commit}\n")


def _fetched(source: Source) -> Path:
    key = cache_key(source.repo)
    repository = cache_folder("repositories") / key

    def fetch(*what: str) -> None:
        retry_downloads(lambda: _git(repository, "fetch", "--quiet", "--no-auto-gc", *what, variables={}))

    with locked(key):
        repository.mkdir(exist_ok=True)
        _git(repository, "init", "--quiet", "--bare", "--template=")
        for stale in repository.glob("**/*.lock"):  # left by a fetch that was killed
            stale.unlink()
        if not (repository / "refs/tasks" / source.commit).exists():
            try:
                fetch("--depth=1", source.repo, f"{source.commit}:refs/tasks/{source.commit}")
            except BuildError as error:
                if "unadvertised object" not in error.output and "does not support shallow" not in error.output:
                    raise BuildError(f"{source.repo} did not give the commit {source.commit}.", error.output) from None
                fetch(source.repo, "+refs/heads/*:refs/heads/*")  # some servers give only whole branches
    return repository


def check_out(task: Task, root: Path) -> None:
    """Fills `root` with the task's [source], or makes a repository of the files that are there."""
    if source := task.settings.source:
        unpack_commit(pack_commit(task), source.commit, root)
        _git(root, "read-tree", "-u", "--reset", source.commit)
        (root / ".git/shallow").unlink()
    else:
        _git(root, "init", "--quiet", "--template=", "--initial-branch=main")
        _git(root, "add", "--force", ".")
    with (root / ".git/config").open("a") as config:
        config.write(_WORKSPACE_CONFIG)
    _commit(root)


def commit_setup(root: Path) -> None:
    """Folds what `setup` changed into the one commit, and ignores what it made, so that `git status` starts clean."""
    _git(root, "add", "--update")
    made = _git(root, "ls-files", "-z", "--others", "--directory", "--exclude-standard").split(b"\0")
    patterns = [b"/" + re.sub(rb"[\\*?\[ ]", rb"\\\g<0>", name) for name in made if name]
    (root / ".git/info").mkdir(exist_ok=True)
    (root / ".git/info/exclude").write_bytes(b"\n".join([b"__pycache__/", b".pytest_cache/", *patterns, b""]))
    _commit(root)


def _commit(root: Path) -> None:
    tree = _git(root, "write-tree").decode().strip()
    commit = _git(root, "commit-tree", "-m", "The task's starting point", tree).decode().strip()
    (root / ".git/refs/heads/main").write_text(f"{commit}\n")  # `git update-ref` would log the commit before


def apply_patch(patch: bytes, root: Path, out: Path) -> list[str]:
    """Writes into `out` the files of `root` that the patch adds or changes. Returns those that it deletes."""
    with closing(TemporaryFolder()) as temporary:
        # With an index and objects of its own, as nothing of a solution may reach the workspace's repository.
        (temporary.path / "objects/info").mkdir(parents=True)
        (temporary.path / "objects/info/alternates").write_text(f"{root / '.git/objects'}\n")
        private = {
            **_NO_USER_SETTINGS,
            "GIT_INDEX_FILE": str(temporary.path / "index"),
            "GIT_OBJECT_DIRECTORY": str(temporary.path / "objects"),
        }

        def names(kinds: str) -> bytes:
            options = ["--cached", "--name-only", "-z", "--no-renames", f"--diff-filter={kinds}"]
            return _git(root, "diff-index", *options, "HEAD", "--", variables=private)

        _git(root, "read-tree", "HEAD", variables=private)
        _git(root, "apply", "--cached", "--whitespace=nowarn", given=patch, variables=private)
        _git(root, "checkout-index", f"--prefix={out}/", "-z", "--stdin", given=names("AMT"), variables=private)
        return [os.fsdecode(name) for name in names("D").split(b"\0") if name]
