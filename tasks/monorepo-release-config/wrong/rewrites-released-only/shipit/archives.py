import zipfile

from .repo import MANIFEST
from .selection import files


def _own(repo, package):
    return {path: (package.folder / path).read_bytes() for path in [*files(repo, package), MANIFEST]}


def contents(repo, package):
    found = _own(repo, package)
    for name in package.bundle:
        for path, data in contents(repo, repo.packages[name]).items():
            found[f"_bundled/{name}/{path}"] = data
    return found


def write(repo, package, version):
    target = repo.root / "dist" / f"{package.name}-{version}.zip"
    target.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(target, "w") as archive:
        for path, data in sorted(contents(repo, package).items()):
            archive.writestr(zipfile.ZipInfo(path), data)
