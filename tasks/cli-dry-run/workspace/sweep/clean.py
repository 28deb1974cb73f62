from dataclasses import dataclass, field

from .scan import directories, old_files


@dataclass
class Result:
    files: list = field(default_factory=list)
    directories: list = field(default_factory=list)
    freed: int = 0

    def names(self, root):
        files = [path.relative_to(root).as_posix() for path in self.files]
        return files + [path.relative_to(root).as_posix() + "/" for path in self.directories]


def clean(root, cutoff, keep=(), prune=False):
    result = Result()
    for path in old_files(root, cutoff, keep):
        result.freed += path.stat().st_size
        path.unlink()
        result.files.append(path)
    if prune:
        for path in directories(root):
            if not any(path.iterdir()):
                path.rmdir()
                result.directories.append(path)
    return result
