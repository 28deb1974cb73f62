from .errors import ReleaseError
from .versions import LEVELS, admits, bump, parse


def new_versions(repo, requested):
    levels = {}
    for name, level in requested.items():
        if name not in repo.packages or level not in LEVELS:
            raise ReleaseError(f"cannot release {name}={level}")
        levels[name] = LEVELS[level]

    groups = {name: [name] for name in repo.packages} | {name: group for group in repo.lockstep for name in group}
    start = {name: max((repo.packages[n].version for n in group), key=parse) for name, group in groups.items()}
    while True:  # levels only rise, so this ends
        versions = {name: bump(start[name], level) for name, level in levels.items()}
        raised = {}
        for name, package in repo.packages.items():
            needs = [levels.get(other, 0) for other in groups[name] + package.reexports]
            outside = any(n in versions and not admits(r, versions[n]) for n, r in package.dependencies.items())
            if outside or any(other in versions for other in package.bundle):
                needs.append(LEVELS["patch"])
            if max(needs):
                raised[name] = max(needs)
        if raised == levels:
            return versions
        levels = raised
