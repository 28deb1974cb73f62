"""Writing a run, so that a kill at any moment loses nothing that had finished."""

import hashlib
import os
import re
import shutil
import threading
from collections.abc import Iterable, Set
from contextlib import ExitStack, suppress
from pathlib import Path

from harness.errors import UsageError
from harness.records import Charge, Episode, RunInfo, Transcript
from harness.store.atomic import write_whole, writing
from harness.store.reader import is_torn, open_run
from harness.store.set_aside import setting_aside


class RunWriter:
    """The one writer of a run directory."""

    def __init__(self, folder: Path) -> None:
        import fcntl  # here, so that reading a run needs nothing that is Unix-only

        self.folder = folder
        self.to_set_aside: Set[str] = frozenset()
        """These tasks' episodes leave before run.json is next written, so it never gives old results a new hash."""
        self._replaced = ExitStack()
        self._appending = threading.Lock()
        self._made_folder = not folder.exists()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._file = (folder / "episodes.jsonl").open("a+b", buffering=0)
        except OSError as error:
            raise UsageError(f"{folder}: cannot hold a run ({error.strerror}). Choose another --out.") from None
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self._file.close()
            raise UsageError(f"{folder}: another run is writing here. Wait for it, or choose another --out.") from None
        if self._file.tell() and not (folder / "run.json").exists():
            self._file.close()
            raise UsageError(f"{folder}: has episodes but no run.json. Restore that file, or choose another --out.")

    def describe(self, info: RunInfo) -> None:
        if self.to_set_aside:
            self._set_aside()
        write_whole(self.folder / "run.json", info.model_dump_json(indent=2) + "\n")

    def _set_aside(self) -> None:
        import fcntl

        with writing(self.folder), setting_aside(open_run(self.folder), self.to_set_aside) as rest:
            self._replaced.enter_context(self._file)  # it stays locked, as another process may have just opened it
            self._file = rest.open("a+b", buffering=0)
            fcntl.flock(self._file, fcntl.LOCK_EX)
            rest.replace(self.folder / "episodes.jsonl")
        self.to_set_aside = frozenset()

    def begin(self, info: RunInfo) -> None:
        self.describe(info)
        with (self.folder / "episodes.jsonl").open("rb") as file:
            last = b"\n"
            for line in file:
                last = line
            size = file.tell()
        if is_torn(last):
            self._file.truncate(size - len(last))
        elif not last.endswith(b"\n"):
            self._file.write(b"\n")

    def fill(self, info: RunInfo, lines: Iterable[bytes]) -> None:
        """A whole run at once. run.json comes last, so that half of one never passes for a run."""
        with writing(self.folder / "episodes.jsonl"), (self.folder / "episodes.jsonl").open("ab") as file:
            file.writelines(lines)
        self.begin(info)

    def add(self, episode: Episode, transcript: Transcript) -> None:
        """Returns once the episode is on disk. Safe to call from any thread."""
        self.add_transcript(episode, transcript)
        line = memoryview(episode.model_dump_json().encode() + b"\n")
        with self._appending, writing(self.folder / "episodes.jsonl"):
            size = os.fstat(self._file.fileno()).st_size
            try:
                while line:
                    line = line[self._file.write(line) :]
            except OSError:
                self._file.truncate(size)  # or the next episode would be glued to half a line
                raise
            os.fsync(self._file.fileno())

    def add_transcript(self, episode: Episode, transcript: Transcript) -> None:
        episode.transcript = f"transcripts/{_file_name(episode.config)}/{_file_name(episode.task)}.{episode.trial}.json"
        write_whole(self.folder / episode.transcript, transcript.model_dump_json(indent=1, exclude_defaults=True))

    def charge(self, charge: Charge) -> None:
        """A full disk is reported when the episode is added. The line break comes first, in case a line is torn."""
        with suppress(OSError), (self.folder / "spending.jsonl").open("ab") as file:
            file.write(b"\n" + charge.model_dump_json(exclude_none=True).encode())

    def tidy(self) -> None:
        """Drops the charges that stored episodes now account for."""
        if unfinished := [charge.model_dump_json(exclude_none=True) for charge in open_run(self.folder).unfinished()]:
            write_whole(self.folder / "spending.jsonl", "\n".join(unfinished))
        else:
            (self.folder / "spending.jsonl").unlink(missing_ok=True)

    def empty(self) -> None:
        """Only for a merged run, which can be made again."""
        self._file.truncate(0)
        if (self.folder / "run.json").exists():
            (self.folder / "spending.jsonl").unlink(missing_ok=True)
            shutil.rmtree(self.folder / "transcripts", ignore_errors=True)

    def close(self) -> None:
        if not (self.folder / "run.json").exists():  # the run never began, so it leaves nothing behind
            with suppress(OSError):
                (self.folder / "episodes.jsonl").unlink()
                if self._made_folder:
                    self.folder.rmdir()
        self._file.close()
        self._replaced.close()


def _file_name(name: str) -> str:
    """Safe on any file system, and different for different names even where letter case is ignored."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,79}", name):
        return name
    return f"{re.sub(r'[^a-z0-9]+', '-', name.lower())[:60]}~{hashlib.sha256(name.encode()).hexdigest()[:8]}"
