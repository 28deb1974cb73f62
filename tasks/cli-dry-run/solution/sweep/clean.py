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


def clean(root, cutoff, keep=(), prune=False, dry_run=False):
    result = Result()
    for path in old_files(root, cutoff, keep):
        result.freed += path.stat().st_size
        if not dry_run:
            path.unlink()
        result.files.append(path)
    if prune:
        gone = set(result.files)
        for path in directories(root):
            if gone.issuperset(path.iterdir()):
                if not dry_run:
                    path.rmdir()
                gone.add(path)
                result.directories.append(path)
    return result
