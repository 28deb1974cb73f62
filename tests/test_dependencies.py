"""A package that is imported but not declared works only while some other package happens to bring it in."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from tests.support.files import ROOT

OURS = {"harness", "tests", "benchmarks", "schemas"}
STANDARD_LIBRARY = {*sys.stdlib_module_names, "compression"}  # new in Python 3.14
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
EXTRAS = PYPROJECT["project"]["optional-dependencies"]
FOR_USERS = PYPROJECT["project"]["dependencies"] + [package for extra in EXTRAS.values() for package in extra]
FOR_DEVELOPERS = FOR_USERS + PYPROJECT["dependency-groups"]["dev"]
PEERS = ["inspect-ai"]  # benchmarks/ runs it in an environment of its own; see docs/performance.md


def package_name(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_modules(folder):
    modules = set()
    for path in (ROOT / folder).rglob("*.py"):
        if {"tasks", "templates"} & set(path.relative_to(ROOT).parts):
            continue  # a task imports its own workspace
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module)
    return {module.partition(".")[0] for module in modules} - OURS - STANDARD_LIBRARY


@pytest.fixture(scope="module")
def providers():
    # These are not always installed: one is built into Python 3.14, and the others are optional.
    optional = {"backports": ["backports.zstd"], "inspect_ai": ["inspect-ai"], "pyarrow": ["pyarrow"]}
    return {**packages_distributions(), **optional}


@pytest.mark.parametrize(
    ("folder", "requirements"),
    [
        ("harness", FOR_USERS),
        ("tests", FOR_DEVELOPERS),
        ("schemas", FOR_DEVELOPERS),
        ("benchmarks", FOR_DEVELOPERS + PEERS),
    ],
    ids=["harness", "tests", "schemas", "benchmarks"],
)
def test_every_imported_package_is_declared(providers, folder, requirements):
    declared = {package_name(requirement) for requirement in requirements}
    undeclared = [
        module
        for module in imported_modules(folder)
        if declared.isdisjoint(package_name(package) for package in providers.get(module, []))
    ]
    assert undeclared == []
