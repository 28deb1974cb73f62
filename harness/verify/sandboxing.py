"""A sandbox that suits some tasks."""

import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from harness.environments import cache_root
from harness.errors import UsageError
from harness.sandbox import Sandbox, interpreter_links, open_sandbox
from harness.suite import Task

PYTEST_NEEDS = frozenset({"pytest", "_pytest", "pluggy", "pygments", "packaging", "iniconfig", "py"})
_DESCRIBE = "import json, site, sys; print(json.dumps([[sys.prefix, sys.base_prefix], site.getsitepackages()]))"


def sandbox_for_tasks(
    choice: str, tasks: Sequence[Task], hidden: Iterable[Path] = (), readable: Iterable[Path] = (), *, optional: bool
) -> Sandbox:
    """It shows each task's interpreter, and hides the tasks and any installed copy of what they are about."""
    hidden = [*hidden, *(task.folder for task in tasks), *(task.contents for task in tasks)]
    hidden += [cache_root(), *(task.local_repository for task in tasks if task.local_repository)]
    interpreters: set[Path] = set()
    for task in tasks:
        if task.python and not task.python.is_file():
            raise UsageError(
                f"{task.folder / 'task.toml'}: `python` is {task.python}, which is not there. Make that environment, "
                "or correct the path, which starts from the task's folder."
            )
        if task.python or task.settings.verify.packages:
            shown, copies = python_needs(task.python or Path(sys.executable), task.settings.verify.packages)
            interpreters.update(shown)
            hidden += copies
    return open_sandbox(choice, hidden, readable, interpreters, optional=optional)


def python_needs(python: Path, packages: Iterable[str]) -> tuple[list[Path], list[Path]]:
    """What to show, and what to hide: an installed copy may be a later version, with the solution in it."""
    prefixes, sites = describe_python(python)
    files = [file for name in set(packages) - PYTEST_NEEDS for file in (name, f"{name}.py")]
    return [*prefixes, *interpreter_links(python)], [site / file for site in sites for file in files]


@cache
def describe_python(python: Path) -> tuple[list[Path], list[Path]]:
    """Its prefixes, and its site-packages folders."""
    try:
        answer = subprocess.run(
            [python, "-I", "-B", "-c", _DESCRIBE], capture_output=True, check=True, timeout=30, env={}
        )
        prefixes, sites = json.loads(answer.stdout.splitlines()[-1])
    except (OSError, ValueError, IndexError, subprocess.SubprocessError):
        raise UsageError(f"{python}: does not run as Python. Name an interpreter, such as .venv/bin/python.") from None
    return list(map(Path, prefixes)), list(map(Path, sites))
