"""Ways to install and test a JavaScript or TypeScript project at one commit, most faithful first."""

import json
import re
import shlex
from typing import Any

from harness.environments import installed_node_version
from harness.taskgen.git import CommitFiles
from harness.taskgen.mining.changes import Change
from harness.taskgen.mining.node_runners import find_runner
from harness.taskgen.mining.recipe import JUNIT, Recipe, without_repeats

OLDEST_NODE = 16
# The patches are made against the commit, so setup must leave its files as they were.
_UNDO_EDITS = "git checkout --quiet -- ."
_NPM_INSTALL = "npm install --no-audit --no-fund"
_PNPM_FOR_LOCK = {"5": 7, "6": 8}


def node_recipes(change: Change, user_verify: dict[str, Any] | None) -> list[Recipe]:
    """There are none if no test runner is known. `user_verify` is used in place of the runner that is found."""
    before, after = _manifest(change.before), _manifest(change.after)
    runner = None if user_verify else find_runner(change, _table(after, "scripts"), _dependencies(after))
    if runner:
        touched = [name for name in runner.modules if name in change.lines]
        verify = {"command": runner.command(), "junit": JUNIT}
        narrowed = {"command": runner.command(touched)} if touched else {}
    elif user_verify and before:
        verify, narrowed = user_verify, {}
    else:
        return []
    least = max(runner.least_node if runner else 0, OLDEST_NODE)
    installed = max(int((installed_node_version() or "0").split(".")[0]), least)
    # Even versions come each April, and have long-term support from that October: 20 in 2023.
    then_current = max(2 * (change.cutoff.year - 2013 - (change.cutoff.month < 11)), least)
    asked = max(_asked_node(change.before, before, installed), least)

    # Setup sees only the files before the change, so what the change adds is named outright.
    known = _dependencies(before)
    added = [shlex.quote(f"{name}@{version}") for name, version in _dependencies(after).items() if name not in known]
    dated = " ".join([f"{_NPM_INSTALL} --force --before={change.cutoff}", *added])
    latest = " ".join([f"{_NPM_INSTALL} --force --ignore-scripts --no-package-lock", *added])
    locked = _install_from_lock(change.before, before, added) or [dated]
    choices = [
        (asked, locked),
        (then_current if asked == installed else installed, locked),
        (asked, [dated]),
        (installed, [latest]),
    ]
    recipes = []
    for node, install in choices:
        setup = [*install, _UNDO_EDITS] if known or added or "workspaces" in before else []
        environment = {"node": str(node), "setup": [*(runner.setup if runner else ()), *setup], "memory_gb": 4}
        recipes.append(Recipe(environment, verify, narrowed))
    return without_repeats(recipes)


def _manifest(files: CommitFiles) -> dict[str, Any]:
    try:
        manifest = json.loads(files.text("package.json"))
    except ValueError:
        return {}
    return manifest if isinstance(manifest, dict) else {}


def _table(manifest: dict[str, Any], key: str) -> dict[str, Any]:
    return table if isinstance(table := manifest.get(key), dict) else {}


def _dependencies(manifest: dict[str, Any]) -> dict[str, Any]:
    return _table(manifest, "dependencies") | _table(manifest, "devDependencies")


def _asked_node(files: CommitFiles, manifest: dict[str, Any], installed: int) -> int:
    """A major version: the pinned one, or this machine's unless `engines` rules it out."""
    pins = [files.text(".nvmrc"), files.text(".node-version"), str(_table(manifest, "volta").get("node"))]
    pins += re.findall(r"(?m)^node(?:js)? (.+)", files.text(".tool-versions"))
    if pinned := next(filter(None, (re.match(r"\s*v?(\d+)", pin) for pin in pins)), None):
        return int(pinned[1])
    ranges = str(_table(manifest, "engines").get("node", "")).split("||")
    lowest = {int(found[1]): one for one in ranges if (found := re.match(r"[\s>=^~v]*(\d+)", one))}
    for major, one in lowest.items():
        below = re.search(r"<\s*(\d+)", one)
        if major == installed or (major < installed and ">" in one and (not below or installed < int(below[1]))):
            return installed
    return max(lowest, default=installed)


def _install_from_lock(files: CommitFiles, manifest: dict[str, Any], added: list[str]) -> list[str]:
    """The package manager goes into the environment, so this machine needs only npm, and the model has it too."""
    named = re.match(r"(\w+)@((\d+)[\w.-]*)", str(manifest.get("packageManager")))
    manager, version, major = (named[1], named[2], int(named[3])) if named else ("", "", 0)
    if "pnpm-lock.yaml" in files and manager in ("", "pnpm"):
        lock = re.search(r"lockfileVersion: \W?(\d+)", files.text("pnpm-lock.yaml"))
        # From 9, pnpm insists on the version that is named. Early releases of 7 and 8 cannot download on Node 20.
        version = version if major >= 9 else str(_PNPM_FOR_LOCK.get(lock[1] if lock else "", 9))
        steps = [f"npm install --global pnpm@{version}", "pnpm install --frozen-lockfile"]
        add = "pnpm add --ignore-workspace-root-check"
    elif "yarn.lock" in files and "__metadata:" in files.text("yarn.lock"):
        linker = "YARN_NODE_LINKER=node-modules"
        steps = [f"npm install --global @yarnpkg/cli-dist@{version or 4}", f"{linker} yarn install --immutable"]
        add = f"{linker} yarn add"
    elif "yarn.lock" in files and (manager == "yarn" or "package-lock.json" not in files):
        steps = ["npm install --global yarn@1", "yarn install --frozen-lockfile --ignore-engines"]
        add = "yarn add --ignore-engines --ignore-workspace-root-check"
    elif "package-lock.json" in files or "npm-shrinkwrap.json" in files:
        steps, add = ["npm ci --no-audit --no-fund"], _NPM_INSTALL
    else:
        return []
    return [*steps, " ".join([add, *added])] if added else steps
