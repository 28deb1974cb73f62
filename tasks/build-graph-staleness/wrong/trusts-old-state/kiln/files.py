import hashlib
from pathlib import Path


def digest_of(text):
    return hashlib.sha256(text.encode("utf-8")).hexdigest()[:16]


class Files:
    """The project folder, for the length of one command. Paths are relative, with forward slashes."""

    def __init__(self, root):
        self.root = Path(root)
        self._digests = {}

    def exists(self, path):
        return (self.root / path).is_file()

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def digest(self, path):
        """A fingerprint of the content, or None if there is no such file."""
        if path not in self._digests:
            self._digests[path] = digest_of(self.read(path)) if self.exists(path) else None
        return self._digests[path]

    def write(self, path, text):
        destination = self.root / path
        destination.parent.mkdir(parents=True, exist_ok=True)
        partial = destination.with_name(destination.name + ".part")
        partial.write_text(text, encoding="utf-8")
        partial.replace(destination)
        self._digests.pop(path, None)

    def remove(self, path):
        (self.root / path).unlink(missing_ok=True)

    def glob(self, pattern):
        return sorted(path.relative_to(self.root).as_posix() for path in self.root.glob(pattern) if path.is_file())
