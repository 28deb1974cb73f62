import re
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
TABLE = "tidetable/stations.json"
COMMANDS = {
    "test": ["python3 -m pytest -q"],
    "lint": ["python3 -m compileall -q tidetable"],
    "check": [],
    "docs": ["mkdir -p build", 'for page in docs/*.txt; do fold -s -w 72 "$page" > "build/$(basename $page)"; done'],
    "dist": ["rm -rf dist", "python3 -m build --sdist"],
    "clean": ["rm -rf build dist", f"rm -f {TABLE}"],
    TABLE: ["python3 -m tidetable.generate data/stations.csv > $@.tmp", "mv $@.tmp $@"],
}
SHIPPED = [
    "Makefile",
    TABLE,
    "tidetable/generate.py",
    "tidetable/templates/report.txt",
    "docs/usage.txt",
    "data/stations.csv",
]


def makefile():
    """Return each target's prerequisites and commands."""
    variables, needs, recipes, current = {}, {}, {}, []

    def expand(text):
        return re.sub(r"\$\$|\$[({](\w+)[)}]", lambda m: expand(variables.get(m[1], "")) if m[1] else "$", text)

    for line in re.sub(r"[ \t]*\\\n[ \t]*", " ", (ROOT / "Makefile").read_text(encoding="utf-8")).splitlines():
        text = line.partition("#")[0].strip()
        if not text:
            continue
        if line.startswith("\t"):
            assert current, f"recipe without a rule: {line!r}"
            for target in current:
                recipes.setdefault(target, []).append(line.strip())
        elif match := re.fullmatch(r"(\w+)\s*([:?+]?)=\s*(.*)", text):
            name, kind, value = match.groups()
            variables[name] = f"{variables.get(name, '')} {value}" if kind == "+" else value
            current = []
        else:
            targets, colon, prerequisites = expand(text).partition(":")
            assert colon, f"missing separator: {line!r}"
            current = targets.split()
            for target in current:
                needs.setdefault(target, set()).update(prerequisites.split())
    return needs, {target: [expand(line) for line in lines] for target, lines in recipes.items()}


def matches(parts, pattern):
    if not pattern:
        return not parts
    if pattern[0] == "**":
        return any(matches(parts[n:], pattern[1:]) for n in range(len(parts) + 1))
    return bool(parts) and fnmatchcase(parts[0], pattern[0]) and matches(parts[1:], pattern[1:])


def ships(path):
    included = False
    for line in (ROOT / "MANIFEST.in").read_text(encoding="utf-8").splitlines():
        words = line.partition("#")[0].split()
        if not words:
            continue
        command, *patterns = words
        if command in ("recursive-include", "recursive-exclude"):
            patterns = [f"{patterns[0]}/**/{name}" for name in patterns[1:]]
        elif command in ("graft", "prune"):
            patterns = [f"{patterns[0]}/**"]
        else:
            assert command in ("include", "exclude"), line
        if any(matches(path.split("/"), Path(pattern).parts) for pattern in patterns):
            included = command.endswith(("include", "graft"))
    return included


@pytest.mark.parametrize("target", COMMANDS)
def test_commands(target):
    needs, recipes = makefile()
    assert target in needs
    assert recipes.get(target, []) == COMMANDS[target]


def test_phony_targets():
    phony = makefile()[0][".PHONY"]
    assert phony >= set(COMMANDS) - {TABLE}
    assert TABLE not in phony


def test_prerequisites():
    needs, _ = makefile()
    assert needs["dist"] >= {"test", TABLE}
    assert needs["check"] == {"lint", "test"}
    assert needs[TABLE] >= {"tidetable/generate.py", "data/stations.csv"}
    assert TABLE in needs["test"]


def test_default_target():
    assert next(target for target in makefile()[0] if not target.startswith(".")) == "test"


@pytest.mark.parametrize("path", SHIPPED)
def test_ships(path):
    assert ships(path)


def test_scratch_file_does_not_ship():
    assert not ships("data/local.csv")
