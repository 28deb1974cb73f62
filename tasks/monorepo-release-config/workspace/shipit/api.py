from . import archives, manifests
from .planner import new_versions
from .repo import MANIFEST, load


def plan(root, requested):
    return new_versions(load(root), requested)


def release(root, requested):
    repo = load(root)
    versions = new_versions(repo, requested)
    for name in sorted(versions):
        package = repo.packages[name]
        (package.folder / MANIFEST).write_bytes(manifests.updated(package, versions).encode())
        if not package.private:
            archives.write(repo, package, versions[name])
    return versions
