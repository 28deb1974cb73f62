from fnmatch import fnmatchcase


def matches(path, glob):
    return fnmatchcase(path, glob) or fnmatchcase(path, glob.replace("**/", ""))


def excluded(path, rules):
    for rule in rules:
        if matches(path, rule.removeprefix("!")):
            return not rule.startswith("!")
    return False


def files(repo, package):
    """Relative paths of the package's own files that ship."""
    rules = package.exclude or repo.exclude
    found = []
    for file in sorted(package.folder.rglob("*")):
        path = file.relative_to(package.folder).as_posix()
        if file.is_file() and any(matches(path, glob) for glob in package.include) and not excluded(path, rules):
            found.append(path)
    return found
