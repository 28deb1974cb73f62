"""The interface to the files being backed up. Agents implement it for each platform."""

from .paths import within


class MemoryTree:
    """A tree held in a dict. Directories exist for as long as they have files."""

    def __init__(self, files=()):
        self.files = dict(files)

    def is_file(self, path):
        return path in self.files

    def is_dir(self, path):
        return not path or any(name.startswith(path + "/") for name in self.files)

    def listdir(self, path):
        prefix = path + "/" if path else ""
        return sorted({name[len(prefix) :].split("/")[0] for name in self.files if name.startswith(prefix)})

    def read(self, path):
        return self.files[path]

    def write(self, path, data):
        self.files[path] = data

    def remove(self, path):
        """Remove a file, or a directory with everything in it."""
        for name in [name for name in self.files if within(name, path)]:
            del self.files[name]
