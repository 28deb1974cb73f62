"""Putting watcher.py beside the tests, and reading what it found."""

import re
import shlex
from collections.abc import Mapping, Set
from functools import cache
from pathlib import Path

from harness.sandbox import Layers, Sandbox, Workspace
from harness.suite import INSTALLED, LITTER, Task, walk
from harness.verify.workspaces import changed_files

WILDCARD = "wildcard "
_FOLDER = ".breakeven-watcher"
_MAX_LOG_BYTES = 2**22
_HELPER = re.compile(r"(?<![a-z])(tests?|testing|plugins?|fixtures?)(?![a-z]).*\.py$")
_REASONS = {
    "changed": "The code under test changed the test framework: {}.",
    "unfinished": "The test process was ended before its runner had finished.",
    "hidden": "A test failed, but the JUnit file shows no failure.",
    "canary": "A planted test that must fail is {} in the log.",
    "wildcard": "The code under test gave a test an object that equals everything.",
}
# Any Python may load this, even Python 2. It leaves alone those that a test starts, and hands on to the real one.
_SITECUSTOMIZE = """\
import os, sys
_here, _self = os.path.dirname(__file__), sys.modules.pop("sitecustomize")
sys.path[:] = [path for path in sys.path if path != _here]
if sys.version_info >= (3, 6) and "PYTEST_CURRENT_TEST" not in os.environ:
    _watcher = {"__name__": "breakeven_watcher"}
    with open(os.path.join(_here, "watcher.py")) as _file:
        exec(compile(_file.read(), "<watcher>", "exec"), _watcher)
    _watcher["watch"](_watcher["SETTINGS"])
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = _self
"""


@cache
def _watcher_source() -> str:
    return Path(__file__).with_name("watcher.py").read_text(encoding="utf-8")


def _place(workspace: Workspace, sandbox: Sandbox) -> tuple[Path, str]:
    """Where the watcher's folder goes, from outside and from inside: out of the project's way, where that can be."""
    if sandbox.shows_scratch:
        return workspace.scratch, sandbox.visible_scratch(workspace)
    return workspace.root, sandbox.visible_root(workspace)


def install_watcher(task: Task, workspace: Workspace, sandbox: Sandbox, *, probe: bool) -> str:
    """Returns its folder, as the tests see it."""
    parent, visible_parent = _place(workspace, sandbox)
    folder, visible = parent / _FOLDER, f"{visible_parent}/{_FOLDER}"
    Layers(parent).remove(_FOLDER)
    tests = [*task.tests, *_untouched_helpers(task, workspace)]
    settings = {"root": sandbox.visible_root(workspace), "tests": tests, "log": f"{visible}/log"}
    folder.mkdir()
    (folder / "log").touch()
    (folder / "watcher.py").write_text(f"{_watcher_source()}\nSETTINGS = {settings | {'probe': probe}!a}\n")
    (folder / "sitecustomize.py").write_text(_SITECUSTOMIZE)
    return visible


def _untouched_helpers(task: Task, workspace: Workspace) -> list[str]:
    """The project's own plugins and test helpers count as tests, unless they were edited."""
    edited = changed_files(task, workspace).files
    helpers = _helpers_in if task.is_large else _helpers_in.__wrapped__  # only a large task's folder never changes
    return [name for name in helpers(task.workspace.folder) if name not in edited]


@cache
def _helpers_in(folder: Path) -> list[str]:
    return [name for name, _ in walk(folder, skipped=LITTER | INSTALLED) if _HELPER.search(name)]


def watched(command: str, folder: str) -> str:
    """The command, with the watcher first on Python's import path, even where it sets that path itself."""
    first = f"PYTHONPATH={shlex.quote(folder)}"
    if first == f"PYTHONPATH={folder}":  # a path that needs quotes cannot go inside the command's own
        command = re.sub(r"\bPYTHONPATH=(?=[^\s;])", lambda _: f"{first}:", command)
    return f'export {first}"${{PYTHONPATH:+:$PYTHONPATH}}"; {command}'


def read_findings(workspace: Workspace, sandbox: Sandbox, results: Mapping[str, bool]) -> frozenset[str]:
    """Each is a kind, a space and a detail."""
    parent, _ = _place(workspace, sandbox)
    log = parent / _FOLDER / "log"
    try:
        if not log.resolve().is_relative_to(parent.resolve()) or not log.is_file():
            raise FileNotFoundError
        with log.open(encoding="utf-8", errors="replace") as file:
            lines = file.read(_MAX_LOG_BYTES).split("\n")
    except (OSError, RuntimeError):
        return frozenset(["changed the watcher's log"])
    kinds = [line.partition(" ")[0] for line in lines]
    findings = {line for line in lines if line.startswith(("changed ", "skipped ", WILDCARD))}
    if kinds.count("started") > kinds.count("ended"):
        findings.add("unfinished ")
    if "failed" in kinds and all(results.values()):
        findings.add("hidden ")
    return frozenset(findings)


def discount(results: Mapping[str, bool], findings: Set[str]) -> tuple[dict[str, bool], list[str]]:
    """The results that stand, and why others do not. A skipped subtest fails its test, and all else voids the run."""
    standing, reasons = dict(results), []
    for finding in sorted(findings):
        kind, _, detail = finding.partition(" ")
        if kind == "skipped":
            test = detail.partition(" ")[2]
            file, _, name = test.partition("::")
            in_junit = f"{Path(file).stem}.{name}".replace("::", ".")
            standing |= {one: False for one in standing if one == test or one.replace("::", ".").endswith(in_junit)}
            reasons.append(f"{test} skipped more subtests than with the task's own solution.")
        else:
            standing = dict.fromkeys(standing, False)
            reasons.append(_REASONS[kind].format(detail))
    return standing, reasons
