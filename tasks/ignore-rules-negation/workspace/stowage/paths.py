def join(directory, name):
    return f"{directory}/{name}" if directory else name


def parent(path):
    return path.rpartition("/")[0]


def basename(path):
    return path.rpartition("/")[2]


def split(path):
    return path.split("/") if path else []


def within(path, directory):
    """Whether `path` is `directory` or lies below it."""
    return not directory or path == directory or path.startswith(directory + "/")
