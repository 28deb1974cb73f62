import tomllib
from dataclasses import dataclass
from pathlib import Path

from .errors import ReleaseError

MANIFEST = "package.toml"


@dataclass
class Package:
    folder: Path
    name: str
    version: str
    private: bool
    bundle: list
    reexports: list
    dependencies: dict
    dev_dependencies: dict
    include: list
    exclude: list


@dataclass
class Repo:
    root: Path
    packages: dict
    lockstep: list
    exclude: list


def _read(path):
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise ReleaseError(f"cannot read {path}: {error}") from error


def _package(folder):
    data = _read(folder / MANIFEST)
    head, archive = data["package"], data.get("archive", {})
    return Package(
        folder=folder,
        name=head["name"],
        version=head["version"],
        private=head.get("private", False),
        bundle=head.get("bundle", []),
        reexports=head.get("reexports", []),
        dependencies=data.get("dependencies", {}),
        dev_dependencies=data.get("dev-dependencies", {}),
        include=archive.get("include", []),
        exclude=archive.get("exclude", []),
    )


def load(root):
    root = Path(root)
    data = _read(root / "release.toml")
    folders = {folder for pattern in data["workspace"]["members"] for folder in root.glob(pattern)}
    packages = {}
    for folder in sorted(folders):
        if (folder / MANIFEST).is_file():
            package = _package(folder)
            if packages.setdefault(package.name, package) is not package:
                raise ReleaseError(f"two packages are called {package.name}")
    lockstep = data["workspace"].get("lockstep", [])
    for names in lockstep + [package.bundle + package.reexports for package in packages.values()]:
        for name in names:
            if name not in packages:
                raise ReleaseError(f"{name} is not a member")
    return Repo(root, packages, lockstep, data.get("archive", {}).get("exclude", []))
