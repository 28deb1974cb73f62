from fnmatch import fnmatchcase


def old_files(root, cutoff, keep=()):
    """Regular files under root last modified before cutoff, sorted. Symbolic links are left alone."""
    for path in sorted(root.iterdir()):
        if path.is_symlink():
            continue
        if path.is_dir():
            yield from old_files(path, cutoff, keep)
        elif path.is_file() and path.stat().st_mtime < cutoff:
            if not any(fnmatchcase(path.name, pattern) for pattern in keep):
                yield path


def directories(root):
    """Directories under root, each after the ones inside it. Root itself is not included."""
    for path in sorted(root.iterdir()):
        if path.is_dir() and not path.is_symlink():
            yield from directories(path)
            yield path
