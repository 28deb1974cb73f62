import pytest

from harness.taskgen.commit_heuristics import import_layout


@pytest.mark.parametrize(
    ("paths", "layout"),
    [
        (["a/__init__.py", "a/b/__init__.py", "setup.py", "one.py", "tests/__init__.py"], ([], ["a", "one"])),
        (["src/one.py", "docs/x/__init__.py"], (["src"], ["one"])),
        (["services/api/app/__init__.py", "services/api/app/db/__init__.py"], (["services/api"], ["app"])),
    ],
)
def test_import_paths_and_packages_are_found_from_the_file_names(paths, layout):
    assert import_layout(paths) == layout
