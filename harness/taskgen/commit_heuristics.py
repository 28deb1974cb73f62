"""What a commit's paths and message say: which files are tests, how the project imports, whether the ask is fair."""

import re
from collections.abc import Collection, Iterable

from harness.formatting import count

MIN_WORDS = 8
_TEST_PATH = re.compile(
    r"(^|/)(tests?|spec|__(tests|snapshots|mocks)__)/|^testing/|(^|/)(test_[^/]*|conftest|tests)\.py$"
    r"|[._](test|spec)(-d)?\.\w+$|(^|/)test\.[cm]?[jt]s$"
)
_TEST_MODULE = re.compile(r"(^|/)(test_[^/]*|[^/]*_test|tests)\.py$")
_CODE = re.compile(r"\.(py|[cm]?[jt]sx?|go|rs|rb|java|kt|c|cc|cpp|h|cs|php|sql|sh)$")
_NOT_SOURCE = re.compile(r"^(docs?|examples?|benchmarks?)/")
_TRAILER = re.compile(r"^([\w-]+-by|Change-Id|Cc): .*\n?", re.MULTILINE | re.IGNORECASE)
_KINDS = {
    "bugfix": r"fix|bug|regress|crash",
    "refactor": r"refactor|renam|clean",
    "feature": r"add|support|implement|new|allow",
}


def is_test(path: str) -> bool:
    return bool(_TEST_PATH.search(path))


def is_test_module(path: str) -> bool:
    return bool(_TEST_MODULE.search(path))


def is_source(path: str) -> bool:
    return bool(_CODE.search(path)) and not is_test(path) and not _NOT_SOURCE.match(path)


def import_layout(paths: Collection[str]) -> tuple[list[str], list[str]]:
    """The folders besides the root that hold importable code, and the top-level packages in all of them."""
    modules = [path for path in paths if path.endswith(".py") and is_source(path)]
    roots = {
        root
        for root in ("src", "lib")
        if f"{root}/__init__.py" not in paths and any(p.startswith(f"{root}/") for p in modules)
    }
    for path in modules:
        *folders, leaf = path.split("/")
        while leaf == "__init__.py" and folders and "/".join([*folders, leaf]) in paths:
            folders.pop()
        if leaf == "__init__.py" and folders and not any("/".join(folders).startswith(f"{root}/") for root in roots):
            roots.add("/".join(folders))
    packages = {
        found[1]
        for path in modules
        for root in ("", *(f"{root}/" for root in roots))
        if path.startswith(root) and (found := re.fullmatch(r"(\w+)(/__init__)?\.py", path[len(root) :]))
    }
    return sorted(roots), sorted(
        name for name in packages - {"setup", "noxfile", "__init__", "__main__"} if name.isidentifier()
    )


def instruction(message: str) -> str:
    return _TRAILER.sub("", message).strip()


def kind(message: str) -> str:
    subject = message.partition("\n")[0].lower()
    return next((name for name, words in _KINDS.items() if re.search(rf"\b({words})", subject)), "other")


def why_thin(text: str, old_source: str, new_source: str, old_tests: str, new_tests: str) -> str:
    """Why a model might not be able to tell from this instruction what the tests want; empty if nothing shows."""
    # Only what the commit defines and the tests newly use: a function or class by name, a parameter by keyword.
    signatures = re.findall(r"^\s*(?:(?:async )?def|class) (\w+)(\([^)]*\))?", new_source, re.MULTILINE)
    parameters = {name for _, listed in signatures for name in re.findall(r"[(,]\s*(\w+)", listed)}
    used = {name for name, _ in signatures} & _words([new_tests]) | parameters & set(
        re.findall(r"(\w+)=(?!=)", new_tests)
    )
    unstated = used - _words([text, old_source, old_tests])
    if names := sorted(name for name in unstated if not name.startswith("__") and len(name) > 2):
        return f"the tests use {', '.join(names[:5])}, which the message does not mention"
    words = re.findall(r"[^\W\d]{2,}", re.sub(r"https?://\S+", "", text))
    return f"the message has only {count(len(words), 'word')}" if len(words) < MIN_WORDS else ""


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in re.findall(r"[A-Za-z_]\w*", text)}
