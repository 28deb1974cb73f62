import hashlib
import json

import pytest
from kiln import BuildError, Project

MANIFEST = """
include_path = ["theme", "partials"]
vars = { edition = "2024", unused = "a" }
target = [
    { output = "out/index.txt", action = "page", inputs = ["index.txt"] },
    { output = "out/guide.txt", action = "page", inputs = ["guide.txt"] },
    { output = "out/faq.txt", action = "page", inputs = ["faq.txt"] },
    { output = "out/toc.txt", action = "outline", inputs = ["out/guide.txt"] },
    { output = "out/book.txt", action = "concat", inputs = ["out/toc.txt", "out/index.txt", "extra/*.txt"] },
]
"""
INDEX, GUIDE, FAQ, TOC, BOOK = (f"out/{name}.txt" for name in ["index", "guide", "faq", "toc", "book"])
SOURCES = {
    "kiln.toml": MANIFEST,
    "index.txt": "# Index\n@include footer.txt\n",
    "guide.txt": "# Guide\n@include footer.txt\n",
    "faq.txt": "# FAQ\n",
    "partials/footer.txt": "Edition {{edition}}\n@include legal.txt\n@include? banner.txt\n",
    "partials/legal.txt": "Old notice\n",
}


class Site:
    def __init__(self, folder, sources):
        self.folder = folder
        for path, text in sources.items():
            self.put(path, text)
        project = Project(folder)
        self.build, self.status = project.build, project.status

    def put(self, path, text):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_text(text, encoding="utf-8")

    def text(self, path):
        return (self.folder / path).read_text(encoding="utf-8")


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path, SOURCES)
    assert site.build() == [INDEX, GUIDE, FAQ, TOC, BOOK]
    return site


@pytest.mark.parametrize(
    ("path", "text", "footer"),
    [
        pytest.param("partials/legal.txt", "New notice\n", "Edition 2024\nNew notice\n", id="nested-edit"),
        pytest.param("theme/legal.txt", "Themed\n", "Edition 2024\nThemed\n", id="nested-override"),
        pytest.param("theme/footer.txt", "Themed\n", "Themed\n", id="override"),
        pytest.param("partials/banner.txt", "Draft\n", "Edition 2024\nOld notice\nDraft\n", id="optional-appears"),
        pytest.param("kiln.toml", MANIFEST.replace("2024", "2025"), "Edition 2025\nOld notice\n", id="variable"),
    ],
)
def test_footer_change_reaches_every_page(site, path, text, footer):
    site.put(path, text)
    assert site.status() == [INDEX, GUIDE, TOC, BOOK]
    assert site.build() == [INDEX, GUIDE, TOC, BOOK]
    assert site.text(GUIDE) == "# Guide\n" + footer
    assert site.text(BOOK) == "- Guide\n# Index\n" + footer
    assert site.build() == []


def test_override_removed_again(site):
    site.put("theme/legal.txt", "Themed\n")
    site.build()
    site.put("partials/legal.txt", "New notice\n")
    assert site.build() == []
    (site.folder / "theme/legal.txt").unlink()
    site.build()
    assert site.text(GUIDE) == "# Guide\nEdition 2024\nNew notice\n"


def test_after_a_failed_build(site):
    site.put("index.txt", "# Welcome\n")
    site.put("faq.txt", "{{editoin}}\n")
    with pytest.raises(BuildError):
        site.build()
    site.put("faq.txt", "{{edition}}\n")
    assert site.build() == [FAQ, BOOK]
    assert site.text(BOOK) == "- Guide\n# Welcome\n"


def test_after_a_partial_build(site):
    site.put("guide.txt", "# Manual\n")
    assert site.build([GUIDE]) == [GUIDE]
    assert site.status() == [TOC, BOOK]
    assert Project(site.folder).build() == [TOC, BOOK]
    assert site.text(BOOK).startswith("- Manual\n")
    assert site.build() == []


def test_change_undone_before_the_rest_was_built(site):
    site.put("guide.txt", "# Manual\n")
    site.build([GUIDE])
    site.put("guide.txt", SOURCES["guide.txt"])
    assert site.build() == [GUIDE]


def test_reordered_inputs(site):
    site.put("kiln.toml", MANIFEST.replace('"out/toc.txt", "out/index.txt"', '"out/index.txt", "out/toc.txt"'))
    assert site.build() == [BOOK]
    assert site.text(BOOK).endswith("- Guide\n")


def test_new_file_matches_a_pattern(site):
    site.put("extra/a.txt", "Appendix\n")
    assert site.build() == [BOOK]


def test_same_text_stops_the_rebuild(site):
    site.put("guide.txt", "# Guide\nMore words\n")
    before = {path: path.read_bytes() for path in site.folder.rglob("*") if path.is_file()}
    assert site.status() == [GUIDE, TOC, BOOK]
    assert {path: path.read_bytes() for path in site.folder.rglob("*") if path.is_file()} == before
    assert site.build() == [GUIDE, TOC]
    assert site.build() == []


def test_unrelated_changes(site):
    site.put("theme/other.txt", "Unused\n")
    site.put("index.txt", SOURCES["index.txt"])
    site.put("kiln.toml", MANIFEST.replace('unused = "a"', 'unused = "b"'))
    assert site.status() == []
    assert site.build() == []


def test_damaged_outputs_are_restored_alone(site):
    site.put(GUIDE, "# Scribble\n")
    (site.folder / INDEX).unlink()
    assert site.build() == [INDEX, GUIDE]
    assert site.build() == []


def test_dropped_include_is_forgotten(site):
    site.put("guide.txt", "# Guide\n")
    site.build()
    site.put("partials/legal.txt", "New notice\n")
    assert site.build() == [INDEX, BOOK]


def test_generated_include(tmp_path):
    manifest = """
    include_path = ["out"]
    target = [
        { output = "front.txt", action = "page", inputs = ["front.in", "out/toc.txt"] },
        { output = "out/toc.txt", action = "outline", inputs = ["guide.txt"] },
    ]
    """
    site = Site(tmp_path, {"kiln.toml": manifest, "front.in": "@include toc.txt\n", "guide.txt": "# One\n"})
    site.build()
    site.put("guide.txt", "# Two\n")
    site.build([TOC])
    assert site.build() == ["front.txt"]
    assert site.text("front.txt") == "- Two\n"


def test_state_written_by_the_previous_version(tmp_path):
    def digest(text):
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    site = Site(tmp_path, {**SOURCES, "partials/legal.txt": "New notice\n"})
    site.put(GUIDE, "# Guide\nEdition 2024\nOld notice\n")
    record = {
        "signature": digest(json.dumps(["page", ["guide.txt"], {}])),
        "output": digest(site.text(GUIDE)),
        "files": {path: digest(SOURCES[path]) for path in ["guide.txt", "partials/footer.txt"]},
        "settings": {"include_path": ["theme", "partials"]},
    }
    site.put(".kiln/state.json", json.dumps({"format": 3, "records": {GUIDE: record}}))
    site.build()
    assert site.text(GUIDE) == "# Guide\nEdition 2024\nNew notice\n"
    assert site.build() == []
