"""What a Python project's manifests say that its tests need."""

import ast
import configparser
import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

from harness.taskgen.git import CommitFiles

_FOR_TESTS = ("test", "tests", "testing")
_FOR_DEVELOPMENT = ("dev", "develop", "development")
_REQUIREMENTS = r"requirements[-_./](?:{0})\.txt|(?:{0})[-_/]requirements\.txt"
_REQUIREMENT = re.compile(r"[A-Za-z][\w.-]*(\[[\w, -]*\])?\s*([<>=!~;][^{}]*)?")


class Manifests:
    def __init__(self, files: CommitFiles) -> None:
        self.files = files
        self._pyproject: dict[str, Any] = {}
        with suppress(tomllib.TOMLDecodeError):
            self._pyproject = tomllib.loads(files.text("pyproject.toml"))
        self._project = self._table("project")
        self._poetry = self._table("tool", "poetry")
        self._setup_cfg, self._tox = _ini(files.text("setup.cfg")), _ini(files.text("tox.ini"))
        self._setup_py = files.text("setup.py")

    def _table(self, *keys: str) -> dict[str, Any]:
        table: Any = self._pyproject
        for key in keys:
            table = table.get(key) if isinstance(table, dict) else None
        return table if isinstance(table, dict) else {}

    @property
    def exist(self) -> bool:
        return bool(self.is_package or self._project or self.requirements or self.requirement_files)

    @property
    def is_package(self) -> bool:
        """Whether it can be installed, as an application often cannot."""
        backend = self._table("build-system").get("build-backend")
        if self._poetry.get("package-mode") is False or backend == "poetry.masonry.api":  # that has no editable mode
            return False
        is_described = self._project or self._poetry or self._setup_cfg.has_section("metadata")
        return "setup.py" in self.files or bool(self._table("build-system") and is_described)

    @property
    def uses_setuptools(self) -> bool:
        return "setuptools" in str(self._table("build-system").get("build-backend", "setuptools"))

    @property
    def python_range(self) -> str:
        stated = (
            self._project.get("requires-python"),
            self._table("tool", "poetry", "dependencies").get("python"),
            self._setup_cfg.get("options", "python_requires", fallback=None),
            self._setup_argument("python_requires"),
        )
        return next((one for one in stated if isinstance(one, str)), "")

    @cached_property
    def _purposes(self) -> tuple[str, ...]:
        """What is listed for development is installed only if nothing is listed for the tests, as it is far more."""
        names = {*self._extras, *self._table("dependency-groups"), *self._poetry_groups}
        is_listed = names.intersection(_FOR_TESTS) or self._files_for(_FOR_TESTS) or self._tox_deps
        return _FOR_TESTS if is_listed else _FOR_DEVELOPMENT

    @property
    def _extras(self) -> list[str]:
        section = "options.extras_require"
        return [
            *self._table("project", "optional-dependencies"),
            *self._table("tool", "poetry", "extras"),
            *(self._setup_cfg.options(section) if self._setup_cfg.has_section(section) else ()),
            *re.findall(r"""["'](\w+)["']\]?\s*[:=]""", self._setup_py),  # often not one literal
        ]

    @property
    def extras(self) -> list[str]:
        for_tox = re.split(r"[,\s]+", self._tox.get("testenv", "extras", fallback=""))
        return sorted({*self._purposes, *for_tox}.intersection(self._extras))

    @property
    def groups(self) -> list[str]:
        return [name for name in self._purposes if name in self._table("dependency-groups")]

    @property
    def requirement_files(self) -> list[str]:
        for_tox = [found[1] for line in self._tox_deps if (found := re.match(r"-r\s*(\S+)", line))]
        names = ["requirements.txt", *self._files_for(self._purposes), *for_tox]
        return [name for name in dict.fromkeys(names) if name in self.files]

    def _files_for(self, purposes: Iterable[str]) -> list[str]:
        return list(filter(re.compile(_REQUIREMENTS.format("|".join(purposes))).fullmatch, self.files))

    @property
    def _tox_deps(self) -> list[str]:
        return _lines(re.sub(r"\{tox_?(inidir|root)\}/", "", self._tox.get("testenv", "deps", fallback="")))

    @property
    def _poetry_groups(self) -> dict[str, dict[str, Any]]:
        names = self._table("tool", "poetry", "group")
        groups = {name: self._table("tool", "poetry", "group", name, "dependencies") for name in names}
        return {"dev": self._table("tool", "poetry", "dev-dependencies")} | groups

    @property
    def requirements(self) -> list[str]:
        """Those that installing the project with its extras, groups and requirements files would not bring."""
        found = [
            *self._tox_deps,
            *_strings(self._setup_argument("tests_require")),
            *_lines(self._setup_cfg.get("options", "tests_require", fallback="")),
            # By name alone: the lock file or the commit's date chooses the version.
            *(name for purpose in self._purposes for name in self._poetry_groups.get(purpose, ())),
        ]
        if self._purposes == _FOR_DEVELOPMENT:
            found += _strings(self._table("tool", "uv").get("dev-dependencies"))
        if not self.is_package:
            found += self._own_requirements
        return _plain(found)

    @property
    def _own_requirements(self) -> list[str]:
        extras = self._table("project", "optional-dependencies")
        return [
            *_strings(self._project.get("dependencies")),
            *(one for extra in self.extras for one in _strings(extras.get(extra))),
            *(name for name in self._table("tool", "poetry", "dependencies") if name != "python"),
            *_strings(self._setup_argument("install_requires")),
            *_lines(self._setup_cfg.get("options", "install_requires", fallback="")),
        ]

    @property
    def every_requirement(self) -> list[str]:
        grouped = [one for group in self.groups for one in _strings(self._table("dependency-groups")[group])]
        listed = _lines(self.files.text(*self.requirement_files))
        return _plain([*self._own_requirements, *self.requirements, *grouped, *listed])

    def _setup_argument(self, name: str) -> object:
        """If it is a literal. setup.py is never run outside the sandbox."""
        with suppress(SyntaxError, ValueError, TypeError, RecursionError):
            for node in ast.walk(ast.parse(self._setup_py)):
                if isinstance(node, ast.keyword) and node.arg == name:
                    return ast.literal_eval(node.value)
        return None


def _ini(text: str) -> configparser.ConfigParser:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error:
        return configparser.ConfigParser()
    return parser


def _lines(text: str) -> list[str]:
    return [line for raw in text.split("\n") if (line := raw.partition("#")[0].strip(" \t\r\\"))]


def _strings(value: object) -> list[str]:
    return [one for one in value if isinstance(one, str)] if isinstance(value, list | tuple) else []


def _plain(requirements: Iterable[str]) -> list[str]:
    """Without options, URLs, and tox's conditions and substitutions."""
    return list(dict.fromkeys(filter(_REQUIREMENT.fullmatch, requirements)))
