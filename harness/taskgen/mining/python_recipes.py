"""Ways to install and test a Python project at one commit, most faithful first."""

import re
import shlex
import sys
from datetime import date

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from harness.suite import is_test_module
from harness.taskgen.commit_heuristics import import_layout, is_test
from harness.taskgen.git import CommitFiles
from harness.taskgen.mining.changes import Change
from harness.taskgen.mining.python_manifests import Manifests
from harness.taskgen.mining.recipe import Recipe, without_repeats

OLDEST_MINOR = 8
"""The oldest Python 3 that uv supports."""
EARLIEST_CUTOFF = date(2020, 7, 1)
"""Older releases often do not install, and the verifier needs pytest 5.4."""
BACKEND_CUTOFF = date(2023, 1, 1)
"""By then, each of _BACKENDS could make an editable install."""
_BACKENDS = ("setuptools", "wheel", "flit-core", "poetry-core")
# A workspace has no tags, so a tool that reads the version from them is told it.
_VERSION_VARIABLES = {
    r"setuptools.scm|hatch.vcs|flit.scm|use_scm_version": "SETUPTOOLS_SCM_PRETEND_VERSION",
    r"pdm.backend": "PDM_BUILD_SCM_VERSION",
    r"poetry.dynamic.versioning": "POETRY_DYNAMIC_VERSIONING_BYPASS",
    r"uv.dynamic.versioning": "UV_DYNAMIC_VERSIONING_BYPASS",
    r"\bpbr\b": "PBR_VERSION",
}
# A package that is locked at several versions is left to the cut-off date.
_PINS_FROM_LOCK = (
    """awk -F'"' '/^name = /{n=$2} /^version = /{v[n]=$2; c[n]++} """
    """END{for (n in v) if (c[n] == 1) print n "==" v[n]}' """
)
_PINS = '"$HOME/pins.txt"'
_PYTEST_CONFIGS = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")


def pytest_recipe(change: Change) -> Recipe:
    """Runs pytest with the programs that are already there, and builds nothing."""
    modules = [name for name in change.after if name.endswith(".py") and is_test(name) and is_test_module(name)]
    import_paths, packages = import_layout({*change.before, *change.after})
    configs = (name for name in _PYTEST_CONFIGS if re.search(r"(?m)^\[(tool[.:])?pytest", change.after.text(name)))
    verify = {
        "run": sorted({"tests" if name.startswith("tests/") else name for name in modules}),
        "pytest_config": next(configs, None),
        "import_paths": import_paths,
        "packages": packages,
    }
    touched = [name for name in modules if name in change.lines]
    return Recipe({}, verify, {"run": touched} if touched else {})


def python_recipes(change: Change, plain: Recipe) -> list[Recipe]:
    """`plain` with each environment. There are none if the project has no manifest."""
    before, after = Manifests(change.before), Manifests(change.after)
    if not (before.exist or after.exist):
        return []
    # Setup sees only the files before the change, so what the change adds is named outright.
    known = set(map(_name, before.every_requirement))
    added = [one for one in after.every_requirement if _name(one) not in known]
    added += ["pytest", "pytest-cov"] if "--cov" in change.after.text(*_PYTEST_CONFIGS) else ["pytest"]
    wanted = shlex.join([*_install_arguments(before), *added])
    dated = f"uv pip install {_cutoff_options(change.cutoff)}"
    setups = [[f"{dated} {wanted}"], [f"uv pip install {wanted}"]]
    if "uv.lock" in change.before:
        setups.insert(0, [_uv_sync(before), f"{dated} {shlex.join([*before.requirements, *added])}"])
    elif lock := next((name for name in ("poetry.lock", "pdm.lock") if name in change.before), None):
        setups.insert(0, [f"{_PINS_FROM_LOCK}{lock} >{_PINS}", f"{dated} -c {_PINS} {wanted}"])
    shared = {"python": _python_version(change.before, before.python_range, change.cutoff), "env": _variables(change)}
    return without_repeats([Recipe(shared | {"setup": setup}, plain.verify, plain.touched) for setup in setups])


def _name(requirement: str) -> str:
    return re.sub(r"[_.]", "-", re.split(r"[^\w.-]", requirement)[0]).lower()


def _editable_mode(manifests: Manifests) -> list[str]:
    """setuptools' default is an import hook, which breaks tools that look at sys.path."""
    return ["-C", "editable_mode=compat"] if manifests.is_package and manifests.uses_setuptools else []


def _install_arguments(manifests: Manifests) -> list[str]:
    project = f".[{','.join(manifests.extras)}]" if manifests.extras else "."
    return [
        *_editable_mode(manifests),
        *(["-e", project] if manifests.is_package else []),
        *(f"--group={group}" for group in manifests.groups),
        *(word for name in manifests.requirement_files for word in ("-r", name)),
        *manifests.requirements,
    ]


def _uv_sync(manifests: Manifests) -> str:
    words = ["uv", "sync", "--frozen", "--inexact", *_editable_mode(manifests)]
    words += [f"--extra={extra}" for extra in manifests.extras]
    words += ["--no-default-groups", *(f"--group={group}" for group in manifests.groups)] if manifests.groups else []
    return shlex.join(words)


def _cutoff_options(cutoff: date) -> str:
    later = [f"--exclude-newer-package {name}={BACKEND_CUTOFF}T00:00:00Z" for name in _BACKENDS]
    own = f"--exclude-newer {max(cutoff, EARLIEST_CUTOFF)}T00:00:00Z"
    return " ".join([own, *later]) if cutoff < BACKEND_CUTOFF else own


def _python_version(files: CommitFiles, stated: str, cutoff: date) -> str:
    """The pinned one. Or else the nearest to breakeven's own that the project allows and that had wheels by then."""
    if pinned := re.match(r"\s*3\.(\d+)", files.text(".python-version")):
        return f"3.{max(int(pinned[1]), OLDEST_MINOR)}"
    # 3.8 came in October 2019, and one more each year. Wheels are taken to follow by April.
    newest = max(cutoff.year - 2012 - (cutoff.month < 4), OLDEST_MINOR)
    best = min(sys.version_info.minor, newest)
    try:
        allowed = SpecifierSet(re.sub(r"^~(?=\d)(\d+\.\d+).*", r"==\1.*", stated).replace("^", ">="))  # Poetry's forms
    except InvalidSpecifier:
        allowed = SpecifierSet()
    minors = [
        minor for minor in range(OLDEST_MINOR, newest + 3) if any(allowed.filter([f"3.{minor}.0", f"3.{minor}.99"]))
    ]
    return f"3.{min(minors, key=lambda minor: abs(minor - best), default=best)}"


def _variables(change: Change) -> dict[str, str]:
    text = change.before.text("pyproject.toml", "setup.py", "setup.cfg")
    names = [name for tool, name in _VERSION_VARIABLES.items() if re.search(tool, text)]
    if not names:
        return {}
    version = re.search(r"\d+(\.\d+)+", change.repository.last_tag(change.commit.parents[0]))
    return dict.fromkeys(names, version[0] if version else "0.1")
