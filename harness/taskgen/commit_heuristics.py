"""What a commit's paths say: which files are tests, and how the project imports."""

import re
from collections.abc import Collection

_TEST_PATH = re.compile(
    r"(^|/)(tests?|spec|__(tests|snapshots|mocks)__)/|^testing/|(^|/)(test_[^/]*|conftest|tests)\.py$"
    r"|[._](test|spec)(-d)?\.\w+$|(^|/)test\.[cm]?[jt]s$"
)
_CODE = re.compile(r"\.(py|[cm]?[jt]sx?|go|rs|rb|java|kt|c|cc|cpp|h|cs|php|sql|sh)$")
_NOT_SOURCE = re.compile(r"^(docs?|examples?|benchmarks?)/")


def is_test(path: str) -> bool:
    return bool(_TEST_PATH.search(path))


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
