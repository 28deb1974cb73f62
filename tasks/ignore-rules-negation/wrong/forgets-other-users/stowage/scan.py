import hashlib

from .paths import join


def digest(data):
    return hashlib.sha256(data).hexdigest()


def included_files(tree, matcher, directory=""):
    if not matcher.worth_listing(directory):
        return
    for name in tree.listdir(directory):
        path = join(directory, name)
        if not tree.is_file(path):
            yield from included_files(tree, matcher, path)
        elif not matcher.ignored(path, False):
            yield path


def scan(tree, matcher, directory=""):
    return {path: digest(tree.read(path)) for path in included_files(tree, matcher, directory)}
