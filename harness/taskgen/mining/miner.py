"""Making one task from one change, with the first recipe that runs its tests."""

import json
import math
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from harness.environments import BuildError
from harness.errors import UsageError
from harness.sandbox import Sandbox
from harness.suite import is_test_module, load_task
from harness.taskgen.builds import Builds
from harness.taskgen.instructions import clean_message, read_diff, review, save_message
from harness.taskgen.mining import drafts
from harness.taskgen.mining.changes import Change
from harness.taskgen.mining.labels import NOTE, guess_labels
from harness.taskgen.mining.measure import NO_TEST_PASSES, Measured, measure
from harness.taskgen.mining.node_recipes import node_recipes
from harness.taskgen.mining.node_runners import SCRIPT
from harness.taskgen.mining.options import MiningOptions
from harness.taskgen.mining.python_recipes import pytest_recipe, python_recipes
from harness.taskgen.mining.recipe import Recipe
from harness.taskgen.skips import Skip, error_in
from harness.taskgen.staging import Candidate, write_files

NO_BUILD = "its environment does not build"


@dataclass(frozen=True)
class Miner:
    out: Path
    staging: Path
    options: MiningOptions
    user_verify: dict[str, Any]
    """The [verify] settings that the options give."""
    sandbox: Sandbox
    builds: Builds

    def try_change(self, change: Change) -> Candidate | Skip:
        """A task that is made is left in the staging folder."""
        folder = self.staging / change.name
        try:
            return self._make(change, folder)
        except Skip as skip:
            self.builds.discard(folder.name)
            shutil.rmtree(folder, ignore_errors=True)
            return skip

    def _make(self, change: Change, folder: Path) -> Candidate:
        recipes = self._recipes(change)
        if self.options.include or self.user_verify["python"]:
            files = drafts.write_copies(change, folder, self.options.include)
        else:
            files = drafts.write_patches(change, folder)
        write_files(folder, {"instruction.md": change.title})
        settings, measured, failures = self._first_that_runs(recipes, folder, files)

        verify, place = settings["verify"], self.out.resolve() / folder.name
        verify["timeout_seconds"] = max(60, math.ceil(10 * measured.seconds))
        for table, key in ((verify, "python"), (settings.get("source", {}), "repo")):
            if table.get(key):
                table[key] = drafts.portable_path(table[key], place, change.repository.path)
        notes = [f"Mined from commit {change.commit.id}.", NOTE]
        if failures:
            notes.append(f"This set-up is a fallback. With the first choice, {failures[0].reason}.")
        drafts.write_settings(folder, guess_labels(change) | settings, notes)
        write_files(folder, {"expected.json": json.dumps(sorted(measured.expected), indent=0)})
        message = clean_message(change.commit.message)
        found = review(message, read_diff(change.repository, change.commit.id))
        save_message(folder, message, found)
        return Candidate(change.title, folder.name, detail=str(found), tags=tuple(found.findings))

    def _recipes(self, change: Change) -> list[Recipe]:
        plain = pytest_recipe(change)
        has_command = bool(self.user_verify["command"])
        if has_command:
            plain = Recipe({}, plain.verify | {"run": [], "pytest_config": None})
        plain = replace(plain, verify=plain.verify | self.user_verify)
        last_resort = [plain] if has_command or plain.verify["run"] else []
        if self.user_verify["python"] or not self.sandbox.can_build:
            recipes = last_resort
        elif _is_javascript(change):
            recipes = node_recipes(change, self.user_verify if has_command else None)
            if not (recipes or last_resort):
                raise Skip("has no known test runner", "vitest, jest and node:test are known; give --test-command")
            recipes += last_resort if has_command or not recipes else []
        else:
            recipes = last_resort and [*python_recipes(change, plain), plain]
        if self.options.changed_tests_only and not has_command:
            recipes = [replace(one, verify=one.verify | one.touched) for one in recipes if one.touched]
        elif not all(map(is_test_module, change.tests)):  # a helper or a snapshot may bear on any test
            recipes = [replace(one, touched={}) for one in recipes]
        if not recipes:
            raise Skip("leaves no test file to run")
        return recipes

    def _first_that_runs(
        self, recipes: list[Recipe], folder: Path, files: dict[str, Any]
    ) -> tuple[dict[str, Any], Measured, list[Skip]]:
        """Its settings, what it measured, and why those before it failed."""
        failures: list[Skip] = []
        for recipe in recipes:
            verify = files["verify"] | recipe.verify | {"timeout_seconds": self.options.timeout_seconds}
            settings = files | {"environment": recipe.environment, "verify": verify}
            drafts.write_settings(folder, settings)
            try:
                return settings, self._measure(folder, recipe), failures
            except Skip as skip:
                if skip.reason not in (NO_BUILD, NO_TEST_PASSES) and (recipe.environment or not failures):
                    raise
                failures.append(skip)
                self.builds.discard(folder.name)
        raise next((one for one in failures if one.reason == NO_TEST_PASSES and one.is_final), failures[0])

    def _measure(self, folder: Path, recipe: Recipe) -> Measured:
        try:
            task = load_task(folder)
        except UsageError as error:
            raise Skip("makes an incomplete task", str(error).partition(": ")[2]) from None
        try:
            task = self.builds.build(task)
        except BuildError as error:
            output = error.output or error.cause
            raise Skip(NO_BUILD, error_in(output), output=output, is_final=not error.is_transient) from None
        except UsageError as error:  # a program is missing
            raise Skip(NO_BUILD, " ".join(line.strip() for line in error.args)) from None
        return measure(task, recipe, self.sandbox)


def _is_javascript(change: Change) -> bool:
    """By the tests that it touches, as one repository may hold both languages."""
    names = [name for name in change.tests if name.endswith(".py") or SCRIPT.search(name)] or change.source_lines
    return not any(name.endswith(".py") for name in names) and any(map(SCRIPT.search, names))
