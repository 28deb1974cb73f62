from . import archives, manifests
from .planner import new_versions
from .repo import MANIFEST, load


def plan(root, requested):
    return new_versions(load(root), requested)


def release(root, requested):
    repo = load(root)
    versions = new_versions(repo, requested)
    texts = {package.folder / MANIFEST: manifests.updated(package, versions) for package in repo.packages.values()}
    for path, text in texts.items():
        if path.read_bytes() != text.encode():
            path.write_bytes(text.encode())
    for name in sorted(versions):
        package = repo.packages[name]
        if not package.private:
            archives.write(repo, package, versions[name])
    return versions
