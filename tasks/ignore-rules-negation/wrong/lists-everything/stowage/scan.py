import hashlib

from .paths import join


def digest(data):
    return hashlib.sha256(data).hexdigest()


def included_files(tree, matcher, directory=""):
    for name in tree.listdir(directory):
        path = join(directory, name)
        is_dir = not tree.is_file(path)
        if not is_dir and matcher.ignored(path, False):
            continue
        if is_dir:
            yield from included_files(tree, matcher, path)
        else:
            yield path


def scan(tree, matcher, directory=""):
    return {path: digest(tree.read(path)) for path in included_files(tree, matcher, directory)}
