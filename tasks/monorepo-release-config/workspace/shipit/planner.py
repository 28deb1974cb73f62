from .errors import ReleaseError
from .versions import LEVELS, admits, bump


def new_versions(repo, requested):
    levels = {}
    for name, level in requested.items():
        if name not in repo.packages or level not in LEVELS:
            raise ReleaseError(f"cannot release {name}={level}")
        levels[name] = LEVELS[level]

    versions = {name: bump(repo.packages[name].version, level) for name, level in levels.items()}
    queue = list(versions)
    while queue:
        changed = queue.pop(0)
        for package in repo.packages.values():
            if package.name in versions:
                continue
            if changed in package.reexports:
                levels[package.name] = levels[changed]
            elif changed in package.dependencies and not admits(package.dependencies[changed], versions[changed]):
                levels[package.name] = LEVELS["patch"]
            else:
                continue
            versions[package.name] = bump(package.version, levels[package.name])
            queue.append(package.name)

    for group in repo.lockstep:
        released = [versions[name] for name in group if name in versions]
        if released:
            versions.update(dict.fromkeys(group, max(released)))
    return versions
