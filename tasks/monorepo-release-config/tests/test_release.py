import json
import random
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest
from shipit import ReleaseError, plan, release

ROOT = Path(__file__).parent.parent


def put(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def archive(root, stem):
    with zipfile.ZipFile(root / "dist" / f"{stem}.zip") as file:
        return {name: file.read(name).decode() for name in file.namelist() if not name.endswith("/")}


def manifest(name, version="1.0.0", rest=""):
    return f'[package]\nname = "{name}"\nversion = "{version}"\n{rest}\n'


def workspace(rest=""):
    return f'[workspace]\nmembers = ["p/*", "p/a/sub/*"]\n{rest}\n'


@pytest.fixture
def ours(tmp_path):
    for folder in ("packages", "plugins"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "release.toml", tmp_path)
    return tmp_path


def test_our_plans():
    assert plan(ROOT, {"core": "patch"}) == {"core": "0.4.3", "client": "1.3.2", "web": "1.3.2", "cli": "2.0.6"}
    assert plan(ROOT, {"units": "patch"}) == {"units": "0.0.4", "cli": "2.0.6"}
    assert plan(ROOT, {"csv": "major"}) == {"csv": "1.0.0"}


def test_our_release(ours):
    put(ours, {"packages/web/gauge_web/staging.env": "", "packages/web/gauge_web/fixtures/a.py": ""})
    put(ours, {"plugins/xml/package.toml": manifest("xml", rest='[dependencies]\ncore = "~0.4.0"')})
    assert release(ours, {"core": "minor"}) == {
        "core": "0.5.0", "client": "1.4.0", "web": "1.4.0", "cli": "2.0.6", "csv": "0.2.1", "xml": "1.0.1",
    }  # fmt: skip
    core = archive(ours, "core-0.5.0")
    assert set(core) == {"package.toml"} | {
        f"gauge_core/{path}" for path in ("__init__.py", "schemas/reading.json", "schemas/v1/reading.json")
    }
    assert tomllib.loads(core["package.toml"])["dev-dependencies"] == {"csv": "=0.2.1"}
    assert set(archive(ours, "web-1.4.0")) == {"package.toml"} | {
        f"gauge_web/{path}"
        for path in ("__init__.py", "defaults.env", "templates/index.html", "templates/admin/users.html")
    }
    plugin = archive(ours, "csv-0.2.1")
    assert set(plugin) == {"package.toml", "gauge_csv/__init__.py", "gauge_csv/dialects/tabs.py"}
    assert tomllib.loads(plugin["package.toml"])["dependencies"] == {"core": "^0.5.0"}
    cli = archive(ours, "cli-2.0.6")
    assert {path: cli[f"_bundled/core/{path}"] for path in core} == core
    assert "_bundled/units/gauge_units/__init__.py" in cli


def test_bad_request_writes_nothing(ours):
    before = {path: path.read_bytes() for path in ours.rglob("*") if path.is_file()}
    with pytest.raises(ReleaseError):
        release(ours, {"core": "minor", "web": "huge"})
    assert {path: path.read_bytes() for path in ours.rglob("*") if path.is_file()} == before


EDITED = """# version = "1.0.0" was the first stable one
[dev-dependencies]
a = "~1.0.0"
"b" = '{dev_b}'

[package]  # see the README
min-version = "1.0.0"
name = "c"
version="{version}"  # was "1.0.0"

[dependencies]
# a = "^0.9.0"
extra = "^1.0.0"
  a   = "{a}"
'b' = "{b}"  # keep in step

[notes]
a = "^1.0.0"
"""


def test_only_the_right_values_are_edited(tmp_path):
    idle = '[dependencies]\na = "^1.0.0"\n[dev-dependencies]\na = "={}"'
    put(tmp_path, {"release.toml": workspace(), "p/a/package.toml": manifest("a"), "p/b/package.toml": manifest("b")})
    put(tmp_path, {"p/c/package.toml": EDITED.format(version="1.0.0", a="^1.0.0", b="~1.0.0", dev_b="=1.0.0")})
    put(tmp_path, {"p/d/package.toml": manifest("d", rest=idle.format("1.0.0"))})
    assert release(tmp_path, {"a": "patch", "b": "minor"}) == {"a": "1.0.1", "b": "1.1.0", "c": "1.0.1"}
    after = EDITED.format(version="1.0.1", a="^1.0.1", b="~1.1.0", dev_b="=1.1.0")
    assert (tmp_path / "p/c/package.toml").read_text() == after
    assert (tmp_path / "p/d/package.toml").read_text() == manifest("d", rest=idle.format("1.0.1"))


def test_file_selection(tmp_path):
    rules = """[archive]
include = ["*.txt", "lib/**/data/**/*.json", "conf/**", "sub/**"]
exclude = ["!conf/*.env", "conf/b.env", "!other/*", "*.toml"]"""
    shipped = ["a.txt", "lib/data/x/a.json", "lib/x/y/data/a.json", "conf/a.env", "conf/x/y", "sub/n2/f"]
    left = ["x/a.txt", "atxt", "lib/mydata/a.json", "conf/b.env", "conf/x/a.env", "other/a", "sub/n/f"]
    put(tmp_path / "p/a", dict.fromkeys(shipped + left, ""))
    put(tmp_path, {"release.toml": workspace('[archive]\nexclude = ["**/*.env"]')})
    put(tmp_path / "p/a", {"package.toml": manifest("a", rest=rules)})
    put(tmp_path / "p/a/sub/n", {"package.toml": manifest("n", rest='[archive]\ninclude = ["f"]')})
    release(tmp_path, {"a": "patch", "n": "patch"})
    assert set(archive(tmp_path, "a-1.0.1")) == {"package.toml", *shipped}
    assert set(archive(tmp_path, "n-1.0.1")) == {"package.toml", "f"}


def test_bundles_nest_and_carry_the_new_manifests(tmp_path):
    files = {
        "release.toml": workspace(),
        "p/a/package.toml": manifest("a", rest='bundle = ["b", "d"]'),
        "p/b/package.toml": manifest("b", rest='private = true\nbundle = ["c"]'),
        "p/c/package.toml": manifest("c"),
        "p/d/package.toml": manifest("d", rest='[dev-dependencies]\nc = "~1.0.0"'),
    }
    put(tmp_path, files)
    assert release(tmp_path, {"c": "minor"}) == {"a": "1.0.1", "b": "1.0.1", "c": "1.1.0"}
    assert sorted(path.name for path in (tmp_path / "dist").iterdir()) == ["a-1.0.1.zip", "c-1.1.0.zip"]
    found = archive(tmp_path, "a-1.0.1")
    assert found["_bundled/b/_bundled/c/package.toml"] == manifest("c", "1.1.0")
    assert found["_bundled/d/package.toml"] == manifest("d", rest='[dev-dependencies]\nc = "~1.1.0"')


def bumped(version, level):
    return (*version[: 3 - level], version[3 - level] + 1, 0, 0)[:3]


def model(packages, group, requested):
    levels = {name: requested.get(name, 0) for name in packages}
    while True:
        start = {name: max(packages[n][0] for n in (group if name in group else [name])) for name in packages}
        new = {name: bumped(start[name], level) for name, level in levels.items() if level}
        before = dict(levels)
        for name, (_, ranges, bundle, reexports) in packages.items():
            needs = [levels[n] for n in [name, *reexports, *(group if name in group else [])]]
            needs += [1 for n in bundle if n in new]
            for other, operator in ranges.items():
                low = packages[other][0]
                step = {"=": 1, "~": 2, "^": 3 if low[0] else 2 if low[1] else 1}[operator]
                needs.append(int(other in new and new[other] >= bumped(low, step)))
            levels[name] = max(needs)
        if levels == before:
            return {name: dotted(version) for name, version in new.items()}


def dotted(version):
    return ".".join(map(str, version))


@pytest.mark.parametrize("seed", range(16))
def test_plans_follow_the_rules(tmp_path, seed):
    rng = random.Random(seed)
    names = rng.sample("abcdefg", 7)
    group = rng.sample(names, rng.choice([2, 3]))
    packages = {}
    for i, name in enumerate(names):
        version = rng.choice([(0, 0, 3), (0, 4, 2), (1, 9, 0), (1, 10, 0), (1, 10, 9)])
        ranges = {other: rng.choice("^^~=") for other in names[:i] if rng.random() < 0.35}
        bundle = [other for other in names[:i] if rng.random() < 0.08]
        reexports = [other for other in ranges if rng.random() < 0.35]
        packages[name] = (version, ranges, bundle, reexports)
        rest = f"bundle = {json.dumps(bundle)}\nreexports = {json.dumps(reexports)}\n[dependencies]\n"
        rest += "".join(f'{other} = "{op}{dotted(packages[other][0])}"\n' for other, op in ranges.items())
        put(tmp_path, {f"p/{name}/package.toml": manifest(name, dotted(version), rest)})
    put(tmp_path, {"release.toml": workspace(f"lockstep = {json.dumps([group])}")})
    for _ in range(4):
        requested = {name: rng.randint(1, 3) for name in rng.sample(names, rng.randint(1, 2))}
        words = {name: ["patch", "minor", "major"][level - 1] for name, level in requested.items()}
        assert plan(tmp_path, words) == model(packages, group, requested)
