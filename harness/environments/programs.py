"""Finding the programs that an environment is built with, and which of them must come from conda-forge."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from harness.environments.toolchains import toolchain_folder
from harness.errors import UsageError
from harness.formatting import listed
from harness.sandbox import interpreter_links
from harness.suite import Task

_HOW_TO_GET = {
    "git": "`apt install git`",
    "uv": "`pipx install uv`, or see https://docs.astral.sh/uv/",
    "node": "see https://nodejs.org/en/download",
    "npm": "it comes with Node.js: see https://nodejs.org/en/download",
    "pnpm": "`npm install --global pnpm`",
    "micromamba": "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html",
}
_DESCRIBE_PYTHON = "import json, sys; print(json.dumps([sys.executable, sys.base_prefix, sys.version]))"


@dataclass
class Programs:
    """What one task is built with."""

    has_python: bool = False
    python: Path | None = None
    """The interpreter on this machine that its virtual environment is made from. Without one, the toolchain's."""
    conda_packages: list[str] = field(default_factory=list)
    links: dict[str, Path] = field(default_factory=dict)
    """Programs on this machine that its commands get, by name."""
    readable: list[Path] = field(default_factory=list)
    versions: list[str] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)
    """Each program that it needs and this machine lacks, with what it is needed for."""


def find_programs(task: Task) -> Programs:
    environment = task.settings.environment
    programs = Programs(conda_packages=list(environment.packages))
    if not shutil.which("git"):
        programs.missing["git"] = "the workspace"
    if not environment.needs_building:
        return programs
    setup = "\n".join(environment.setup)
    commands = f"{setup}\n{task.settings.verify.command or ''}"
    if environment.python or not task.settings.verify.command or _runs(setup, "uv|pip3?|python3?"):
        _add_python(programs, environment.python)
    if environment.node or _runs(commands, "node|np[mx]|pnpm|yarn|corepack") or "node_modules/" in commands:
        _add_node(programs, environment.node)
    is_installed = re.search(r"\bnpm (i|install)\b.*\bpnpm\b", setup) or _has_package("pnpm", environment.packages)
    if _runs(commands, "pnpm") and not is_installed:
        _add_script(programs, "pnpm")
    packages = programs.conda_packages
    if packages and not toolchain_folder(packages).is_dir() and not shutil.which("micromamba"):
        programs.missing["micromamba"] = listed(packages)
    return programs


def require_programs(tasks: Iterable[Task]) -> None:
    """One message for everything that is missing, so that the user does not find out one program at a time."""
    lines: dict[str, str] = {}
    for task in tasks:
        for name, purpose in find_programs(task).missing.items():
            lines.setdefault(name, f"  {name}, for {purpose} in `{task.name}`: {_HOW_TO_GET[name]}")
    if lines:
        raise UsageError(f"These tasks need {listed(lines)}, which cannot be found on PATH.", *lines.values())


def _runs(commands: str, programs: str) -> bool:
    """`programs` is a regular expression for their names."""
    return bool(re.search(rf"(?<![\w./@-])({programs})(?![\w./@-])", commands))


def _has_package(name: str, packages: list[str]) -> bool:
    return any(re.match(rf"{name}(?![\w-])", package) for package in packages)


def _add_python(programs: Programs, version: str | None) -> None:
    programs.has_python = True
    uv = _real_uv(shutil.which("uv"))
    if not uv:
        programs.missing["uv"] = "the Python environment"
        return
    programs.links["uv"] = uv
    programs.readable.append(uv)
    # Packages from conda-forge may be Python's, and those can be imported only by its own interpreter.
    found = None if programs.conda_packages else _find_python(uv, version)
    if found:
        programs.python, prefix, exact_version = found
        programs.readable += [prefix, *interpreter_links(programs.python)]
        programs.versions.append(exact_version)
    else:
        programs.conda_packages.append(f"python={version or f'{sys.version_info.major}.{sys.version_info.minor}'}")


def installed_node_version() -> str:
    """Empty if this machine has no Node.js."""
    return _output(shutil.which("node"), "-p", "process.versions.node")


def _add_node(programs: Programs, version: str | None) -> None:
    if _has_package("nodejs", programs.conda_packages):
        return
    found = _output(shutil.which("node"), "-p", "process.versions.node + ' ' + process.execPath")
    exact_version, _, path = found.partition(" ")
    if version and not f"{exact_version}.".startswith(f"{version}."):
        programs.conda_packages.append(f"nodejs={version}")
    elif not found:
        programs.missing["node"] = "the JavaScript environment"
    else:
        programs.links["node"] = Path(path)
        programs.readable.append(Path(path))
        libraries = Path(path).parents[1] / "lib"
        if any(libraries.glob("libnode.so*")):  # a build from conda-forge or Homebrew is not one file
            programs.readable += [libraries, libraries.with_name("ssl")]
        programs.versions.append(exact_version)
        # Beside the real node first, since what a version manager puts on PATH works only outside the sandbox.
        _add_script(programs, "npm", Path(path).parent)
        if "npm" in programs.links:
            programs.links["npx"] = programs.links["npm"].with_name("npx-cli.js")


def _add_script(programs: Programs, name: str, beside: Path | None = None) -> None:
    """A program that may be one file of a package, and need the rest of it."""
    found = (shutil.which(name, path=beside) if beside else None) or shutil.which(name)
    if not found:
        programs.missing[name] = "the JavaScript environment"
        return
    path = programs.links[name] = Path(found).resolve()
    package = next((folder for folder in path.parents[:2] if (folder / "package.json").is_file()), path)
    programs.readable.append(package)


@cache
def _real_uv(found: str | None) -> Path | None:
    """What is on PATH may be a version manager's script. uv tells the commands that it runs where it really is."""
    path = _output(found, "run", "--no-project", "--no-config", "--python", sys.executable, "/bin/sh", "-c", "echo $UV")
    return Path(path) if path else None


@cache
def _find_python(uv: Path, version: str | None) -> tuple[Path, Path, str] | None:
    """A bare interpreter on this machine, with its prefix and its exact version."""
    own = ".".join(map(str, sys.version_info[:3]))
    if version is None or f"{own}.".startswith(f"{version}."):
        path = os.path.realpath(sys.executable)
    else:
        path = _output(str(uv), "python", "find", "--system", "--no-project", "--no-python-downloads", version)
    described = _output(path, "-I", "-c", _DESCRIBE_PYTHON)
    if not described:
        return None
    executable, prefix, exact_version = json.loads(described)
    return Path(executable), Path(prefix), exact_version


@cache
def _output(program: str | None, *arguments: str) -> str:
    """Empty if the program is not there, or fails."""
    if not program:
        return ""
    done = subprocess.run([program, *arguments], capture_output=True, text=True, stdin=subprocess.DEVNULL)
    return "" if done.returncode else done.stdout.strip()
