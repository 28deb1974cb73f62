import pytest

from kiln import Project

MANIFEST = """
include_path = ["partials"]
target = [
    { output = "out/guide.txt", action = "page", inputs = ["guide.txt"] },
    { output = "out/toc.txt", action = "outline", inputs = ["out/guide.txt"] },
]
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "partials").mkdir()
    (tmp_path / "kiln.toml").write_text(MANIFEST)
    (tmp_path / "guide.txt").write_text("# Guide\n@include footer.txt\n")
    (tmp_path / "partials/footer.txt").write_text("The end\n")
    return Project(tmp_path)


def test_second_build_does_nothing(project):
    assert project.build() == ["out/guide.txt", "out/toc.txt"]
    assert project.build() == []


def test_edited_partial(project, tmp_path):
    project.build()
    (tmp_path / "partials/footer.txt").write_text("## Notes\n")
    project.build()
    assert (tmp_path / "out/toc.txt").read_text() == "- Guide\n  - Notes\n"
