"""Reading a git repository. Only commands that write nothing are used."""

import os
import shutil
import subprocess
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

from harness.errors import UsageError
from harness.text import excerpt

LINK, PROGRAM, SUBMODULE = "120000", "100755", "160000"


@dataclass(frozen=True)
class Blob:
    mode: str
    id: str


@dataclass(frozen=True)
class Commit:
    id: str
    parents: list[str]
    day: date
    message: str


class Repository:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._writing = threading.Lock()

    def git(self, *arguments: str, given: bytes = b"") -> bytes:
        # GIT_DIR and its like, as in a hook, would point git at another repository.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
        try:
            done = subprocess.run(
                ["git", "-C", self.path, *arguments], input=given, capture_output=True, env=environment
            )
        except FileNotFoundError:
            raise UsageError("Mining needs git, which is not installed.") from None
        if done.returncode:
            said = excerpt(done.stderr.decode(errors="replace"))
            raise UsageError(f"{self.path}: git cannot read it ({said}). Name a full clone that has commits.")
        return done.stdout

    def commits(self, revisions: str = "HEAD") -> list[Commit]:
        """Newest first, along first parents."""
        options = ["-z", "--first-parent", "--no-show-signature", "--encoding=UTF-8", "--format=%ct %H %P%n%B"]
        commits = []
        for entry in filter(None, self.git("log", *options, revisions, "--").decode(errors="replace").split("\0")):
            facts, _, message = entry.partition("\n")
            time, commit_id, *parents = facts.split()
            commits.append(Commit(commit_id, parents, datetime.fromtimestamp(int(time), UTC).date(), message.strip()))
        return commits

    def last_tag(self, commit_id: str) -> str:
        """The commit's short hash, if no tag comes before it."""
        return self.git("describe", "--tags", "--abbrev=0", "--always", commit_id).decode(errors="replace").strip()

    def patch(self, commit: Commit, names: list[str]) -> bytes:
        """What the commit does to these files."""
        diff = ["diff-tree", "-p", "--binary", "--no-renames", commit.parents[0], commit.id, "--"]
        paths = [f":(top,literal){name}" for name in names]
        return b"".join(self.git(*diff, *paths[start : start + 200]) for start in range(0, len(paths), 200))

    def changed_lines(self, commit: Commit) -> dict[str, int]:
        """For each file that the commit touches. A binary one counts as one line."""
        stat = self.git("diff-tree", "-r", "-z", "--numstat", "--no-renames", commit.parents[0], commit.id)
        rows = [os.fsdecode(row).split("\t", 2) for row in stat.split(b"\0") if row]
        return {name: int(added) + int(removed) if added != "-" else 1 for added, removed, name in rows}

    def tree(self, commit_id: str) -> dict[str, Blob]:
        files = {}
        for row in filter(None, self.git("ls-tree", "-r", "-z", "--full-tree", commit_id).split(b"\0")):
            facts, _, name = os.fsdecode(row).partition("\t")
            mode, _, blob_id = facts.split()
            if mode != SUBMODULE and not {"..", ".git", ""} & set(name.split("/")):
                files[name] = Blob(mode, blob_id)
        return files

    def read(self, blobs: list[Blob]) -> Iterator[bytes]:
        for start in range(0, len(blobs), 200):
            batch = blobs[start : start + 200]
            data, at = self.git("cat-file", "--batch", given="".join(f"{blob.id}\n" for blob in batch).encode()), 0
            for _ in batch:
                header = data[at : (at := data.index(b"\n", at) + 1)]
                if header.endswith(b"missing\n"):
                    raise UsageError(f"{self.path}: lacks some files' contents. Name a full clone, not a partial one.")
                size = int(header.split()[2])
                yield data[at : at + size]
                at += size + 1

    def check_out(self, files: Mapping[str, Blob], folder: Path, shared: Path | None = None) -> None:
        """With a `shared` folder, each file is a hard link to the one copy of it there."""
        with self._writing:
            places = {
                name: shared / f"{blob.id}-{blob.mode}" if shared else folder / name for name, blob in files.items()
            }
            absent = {place: files[name] for name, place in places.items() if not os.path.lexists(place)}
            for (place, blob), data in zip(absent.items(), self.read(list(absent.values())), strict=True):
                place.parent.mkdir(parents=True, exist_ok=True)
                if blob.mode == LINK:
                    place.symlink_to(os.fsdecode(data))
                else:
                    place.write_bytes(data)
                    # Read-only where shared, since an edit in place would change every task that has the file.
                    place.chmod((0o755 if blob.mode == PROGRAM else 0o644) & (0o555 if shared else 0o777))
        for name, place in places.items() if shared else ():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link(place, folder / name, follow_symlinks=False)
            except OSError:  # a file system with no hard links, or none left for this file
                shutil.copy(place, folder / name, follow_symlinks=False)


class CommitFiles(dict[str, Blob]):
    """One commit's files, by name."""

    def __init__(self, repository: Repository, commit_id: str) -> None:
        super().__init__(repository.tree(commit_id))
        self._repository = repository

    def text(self, *names: str) -> str:
        """Of those that are there, joined."""
        blobs = [self[name] for name in names if name in self]
        return b"\n".join(self._repository.read(blobs)).decode("utf-8-sig", errors="replace")
