"""The command that runs a JavaScript project's tests and writes JUnit XML."""

import re
import shlex
from dataclasses import dataclass
from typing import Any

from harness.suite import is_test_module
from harness.taskgen.commit_heuristics import is_test
from harness.taskgen.mining.changes import Change
from harness.taskgen.mining.recipe import JUNIT

SCRIPT = re.compile(r"(?<!\.d)\.[cm]?[jt]sx?$")
_IN_A_SCRIPT = {"vitest": r"\bvitest\b", "jest": r"\bjest\b", "node:test": r"\b(node|tsx)\b.* --test(?![\w-])"}
_NODE_OPTIONS = r"(?:--import|--loader|--experimental-loader|--require|-r)[= ]\S+|--experimental-(?!test-cov)[\w-]+"
_JEST_REPORTER = '"$npm_config_prefix/lib/node_modules/jest-junit/index.js"'


@dataclass(frozen=True)
class Runner:
    name: str
    script: str
    """The project's own command for it, if it has one. Its variables, loaders and config file are kept."""
    modules: list[str]
    """The test files."""

    @property
    def setup(self) -> list[str]:
        return ["npm install --global jest-junit@16"] if self.name == "jest" else []

    @property
    def least_node(self) -> int:
        if self.name != "node:test":
            return 0
        has_loader = re.search(r"\btsx\b|--import|loader|--require| -r ", self.script)
        strips_types = not has_loader and any(name.endswith("ts") for name in self.modules)
        return 22 if strips_types else 20  # the first with a JUnit reporter

    def command(self, only: list[str] | None = None) -> str:
        """It does not go through package.json, whose scripts also lint and build, and which a model can edit."""
        words = ["NO_COLOR=1", *re.findall(r"""(?<!\S)[A-Z_]+=(?:"[^"]*"|'[^']*'|\S+)""", self.script)]
        config = re.findall(r"(?<!\S)(?:--config|-c)[= ]\S+", self.script)
        if self.name == "vitest":
            words += ["node_modules/.bin/vitest run", *config, "--reporter=default --reporter=junit"]
            words.append(f"--outputFile={JUNIT}")
        elif self.name == "jest":
            if re.search(r"\bnode\b.* --experimental-vm-modules", self.script):
                words.append("NODE_OPTIONS=--experimental-vm-modules")
            words += [f"JEST_JUNIT_OUTPUT_FILE={JUNIT} JEST_JUNIT_CLASSNAME={{filepath}}"]
            words += ["JEST_JUNIT_TITLE='{classname} {title}' node_modules/.bin/jest", *config]
            words += [f"--reporters=default --reporters={_JEST_REPORTER} --coverage=false --ci"]
            words += ["--runTestsByPath"] if only else []
        else:
            words.append("node_modules/.bin/tsx" if re.search(r"\btsx (\S+ )*--test", self.script) else "node")
            words += [*re.findall(rf"(?<!\S)(?:{_NODE_OPTIONS})", self.script), "--test"]
            words += ["--test-reporter=spec --test-reporter-destination=stdout"]
            words += [f"--test-reporter=junit --test-reporter-destination={JUNIT}"]
            only = only or self.modules
        return " ".join([*words, *(shlex.quote(f"./{name}" if name[0] == "-" else name) for name in only or ())])


def find_runner(change: Change, scripts: dict[str, Any], dependencies: dict[str, Any]) -> Runner | None:
    files = [name for name in change.after if is_test(name) and SCRIPT.search(name) and "node_modules/" not in name]
    modules = list(filter(is_test_module, files)) or [name for name in files if not re.search("fixture|helper", name)]
    for_tests = [str(scripts[name]) for name in sorted(scripts) if name.startswith("test")]
    for command in (part for script in for_tests for part in re.split(r"&&|\|\||;", script)):
        for name, pattern in _IN_A_SCRIPT.items():
            if re.search(pattern, command):
                return Runner(name, command, modules)
    if re.search(r"""["']node:test["']""", change.after.text(*change.tests)):
        return Runner("node:test", "", modules)
    return next((Runner(name, "", modules) for name in ("vitest", "jest") if name in dependencies), None)
