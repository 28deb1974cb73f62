import re

WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".+", "*": "[^/]*"}


def matches(path, glob):
    pieces = re.split(r"(\*\*/|\*\*$|\*)", glob)
    return bool(re.fullmatch("".join(WILDCARDS.get(piece) or re.escape(piece) for piece in pieces), path))


def excluded(path, rules):
    for rule in reversed(rules):
        if matches(path, rule.removeprefix("!")):
            return not rule.startswith("!")
    return False


def files(repo, package):
    """Relative paths of the package's own files that ship."""
    rules = repo.exclude + package.exclude
    nested = [other.folder for other in repo.packages.values() if package.folder in other.folder.parents]
    found = []
    for file in sorted(package.folder.rglob("*")):
        if any(folder in file.parents for folder in nested):
            continue
        path = file.relative_to(package.folder).as_posix()
        if file.is_file() and any(matches(path, glob) for glob in package.include) and not excluded(path, rules):
            found.append(path)
    return found
