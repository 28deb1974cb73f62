"""From a record's published set-up, which assumes conda and root in a container, to an [environment] and a [verify]."""

import re
import shlex

from harness.taskgen.swe_records import Record, Spec
from harness.verify import find_log_parser, swebench_module

CUT_OFF = "2024-08-13"
"""When Verified came out. Its set-ups pin only some packages, and later releases of the others break them."""
_NEEDS_CONTAINER = re.compile(r"\b(apt|apt-get|yum|dpkg|sudo|conda|locale-gen)\s|\blocale-gen$|/etc/")
_PIP_INSTALL = re.compile(r"(?:\bpython[\d.]* -m |\buv )?\bpip3? install\b")
# With setuptools' import hook in place of a plain path, tools that read the source cannot find it.
_UV_INSTALL = "uv pip install -C editable_mode=compat"
_LOCALE = ("LANG", "LANGUAGE", "LC_ALL")  # the sandbox's own is UTF-8, and no other can be generated in it


class NoSetup(Exception):
    """Its text says what is missing."""


def task_tables(record: Record) -> dict[str, dict[str, object]]:
    spec = record.install_config or _published_spec(record)
    command = _test_command(record, spec)
    pins = re.findall(r"(?m)^[\w.-]+==[\w.+!]+$", record.requirements)
    variables = _variables(spec)
    if not pins:
        variables["UV_EXCLUDE_NEWER"] = max([CUT_OFF, *re.findall(r"^\d{4}-\d\d-\d\d", record.created_at)])
    setup = [_install(pins)] if pins else _dependency_steps(spec)
    setup += _project_steps(record, spec)
    if "pytest" in command:
        setup.append("python -c 'import pytest' || uv pip install pytest")
    if "--current-env" in command:  # tox then runs the interpreter by a link, which is outside the virtual environment
        command = f'export PYTHONUSERBASE="$VIRTUAL_ENV"; {command}'
    python = {"python": spec.python} if spec.python else {}
    return {
        "environment": {**python, "setup": setup, "env": variables},
        "verify": {"command": command, "log_parser": _parser_name(record, spec)},
    }


def _published_spec(record: Record) -> Spec:
    constants = swebench_module("constants")
    spec = constants.MAP_REPO_VERSION_TO_SPECS_PY.get(record.repo, {}).get(record.version)
    if spec is not None:
        return Spec.model_validate(spec | {"reqs_path": constants.MAP_REPO_TO_REQS_PATHS.get(record.repo)})
    if installs := [line for line in _script_parts(record)[0] if _PIP_INSTALL.search(line)]:
        return Spec(install=installs)
    raise NoSetup(f"neither the record nor swebench says how to install {record.repo} {record.version} for Python")


def _script_parts(record: Record) -> tuple[list[str], list[str]]:
    """The lines of its `eval_script` that come before the tests, and those that run them."""
    constants = swebench_module("constants")
    lines = record.eval_script.split("\n")
    marks = [at for at, line in enumerate(lines) if constants.START_TEST_OUTPUT in line]
    marks += [at for at, line in enumerate(lines) if constants.END_TEST_OUTPUT in line]
    if len(marks) != 2:
        return [], []
    before = "\n".join(lines[: marks[0]]).partition("git apply")[0]  # the test patch follows, and is no command
    return before.split("\n"), lines[marks[0] + 1 : marks[1]]


def _test_command(record: Record, spec: Spec) -> str:
    if whole := _script_parts(record)[1]:
        return _in_workspace("\n".join(whole))
    if not spec.test_cmd:
        raise NoSetup("the record has no test command")
    command = _in_workspace("\n".join(spec.test_cmd))
    instance = {"repo": record.repo, "test_patch": record.test_patch}
    targets = swebench_module("test_spec.python").get_test_directives(instance)
    if any(target in command.split() for target in targets):
        return command
    return f"{command} {shlex.join(targets)}".strip()


def _parser_name(record: Record, spec: Spec) -> str:
    if name := record.log_parser or spec.log_parser:
        if not find_log_parser(name):
            raise NoSetup(f"swebench has no log parser for Python called {name}")
        return name
    if parser := swebench_module("log_parsers.python").MAP_REPO_TO_PARSER_PY.get(record.repo):
        return str(parser.__name__)
    if "pytest" in " ".join(spec.test_cmd):
        return "parse_log_pytest"
    raise NoSetup("the record names no log parser")


def _variables(spec: Spec) -> dict[str, str]:
    exports = dict(re.findall(r"(?m)^export (\w+)=([^\s$'\"]*)$", "\n".join(spec.eval_commands)))
    variables = {name: value for name, value in (spec.env_vars | exports).items() if value is not None}
    return {name: _in_workspace(value) for name, value in variables.items() if name not in _LOCALE}


def _dependency_steps(spec: Spec) -> list[str]:
    """A conda environment.yml is left out: its names are not PyPI's, and it can take gigabytes."""
    steps = []
    if spec.packages == "requirements.txt":
        steps.append(_requirements_step(spec.reqs_path or [spec.packages]))
    elif spec.packages and spec.packages != "environment.yml":
        steps.append(_install(shlex.split(spec.packages)))
    if spec.pip_packages:
        steps.append(_install(shlex.split(" ".join(spec.pip_packages))))
    return steps


def _install(packages: list[str]) -> str:
    return f"uv pip install {shlex.join(packages)}"


def _requirements_step(paths: list[str]) -> str:
    """The first of these files that the commit has. If it fails, then each line that can be installed here."""
    return (
        f'for file in {shlex.join(paths)}; do [ -f "$file" ] || continue; {_UV_INSTALL} -r "$file" && break; '
        'grep -v "^ *#" "$file" | while read -r line; do echo "$line" >"$file.line"; '
        f'{_UV_INSTALL} -r "$file.line" || true; done; rm -f "$file.line"; break; done'
    )


def _project_steps(record: Record, spec: Spec) -> list[str]:
    """In one shell, since a command may use an earlier one's variables."""
    # A conda environment comes with setuptools, and old projects import it without saying so.
    commands = ["python -c 'import setuptools' 2>/dev/null || uv pip install setuptools"]
    if re.fullmatch(r"\d+(\.\d+)*", record.version):  # a workspace has no history for setuptools_scm to read
        commands.append(f"git tag {record.version}{'.0' * (2 - record.version.count('.'))}")
    published = [command for command in (*spec.pre_install, *spec.install) if not _NEEDS_CONTAINER.search(command)]
    return ["\n".join([*commands, *(_with_uv(_in_workspace(command)) for command in published)])]


def _with_uv(command: str) -> str:
    """The project is installed as editable, or the tests would run a copy from before the model's work."""
    command = re.sub(r"\bpython3? setup\.py (install|develop)\b", "pip install -e .", command)
    if not _PIP_INSTALL.search(command):
        return command
    command = re.sub(r" (--no-use-pep517|--verbose|-v)(?!\S)", "", command)
    command = re.sub(r"(\binstall(?: --?(?!e )(?!editable )[\w-]+)*) (?=['\"]?\.(\[|['\"\s;]|$))", r"\1 -e ", command)
    return _PIP_INSTALL.sub(_UV_INSTALL, command)


def _in_workspace(command: str) -> str:
    return re.sub(r"(?<![\w/])/testbed\b", ".", command)
