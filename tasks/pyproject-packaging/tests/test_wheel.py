import configparser
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LATER = {
    "languages/fr.json": '{"science": "Sciences", "arts": "Arts"}',
    "layouts/box/large/lid.txt": "[{subject}]\n",
    "layouts/notes.md": "notes",
    "drafts/it.json": "{}",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    shutil.copytree(ROOT / "shelfmark", source / "shelfmark")
    shutil.copy(ROOT / "pyproject.toml", source)
    for name, text in LATER.items():
        path = source / "shelfmark/data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    subprocess.run([sys.executable, "-I", "-S", Path(__file__).with_name("release_build.py")], cwd=source, check=True)
    with zipfile.ZipFile(source / "dist/shelfmark-1.4.0-py3-none-any.whl") as wheel:
        wheel.extractall(site)
    return site


def command(site, *args):
    points = configparser.ConfigParser()
    points.read(site / "shelfmark-1.4.0.dist-info/entry_points.txt")
    module, function = points["console_scripts"]["shelfmark"].split(":")
    code = f"import sys; sys.path.insert(0, '.'); from {module} import {function} as f; sys.exit(f())"
    done = subprocess.run([sys.executable, "-I", "-S", "-c", code, *args], cwd=site, capture_output=True, text=True)
    return done.returncode, done.stdout


def test_command(site):
    assert command(site, "512") == (0, "512 Science\n")


def test_unknown_number(site):
    assert command(site, "012") == (2, "")


def test_every_layout_and_language_ships(site):
    names = ["languages/de.json", "languages/fr.json", "layouts/spine/narrow.txt", "layouts/box/large/lid.txt"]
    assert [name for name in names if not (site / "shelfmark/data" / name).is_file()] == []


def test_drafts_and_notes_stay_out(site):
    assert not (site / "shelfmark/data/drafts").exists()
    assert list(site.rglob("*.md")) == []
