"""A run directory: written as the run goes, and read back whole."""

import hashlib
import json
import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import orjson
from pydantic import ValidationError

from harness.config import Config, StoredConfig
from harness.errors import BreakevenError, UsageError
from harness.records import FORMAT, Episode, RunInfo, Transcript
from harness.userfiles import validate


@dataclass(frozen=True)
class Run:
    """A stored run, finished or not."""

    folder: Path
    info: RunInfo
    config: Config

    @cached_property
    def episodes(self) -> list[Episode]:
        """The latest result for each configuration, task and trial."""
        return list({episode.key: episode for episode in self.lines()}.values())

    def lines(self) -> Iterator[Episode]:
        """Every stored episode, replaced ones too, without holding them in memory."""
        path = self.folder / "episodes.jsonl"
        if not path.exists():
            return
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.strip() or _is_torn(line):
                    continue
                try:
                    yield Episode.model_validate_json(line.removeprefix(b"\xef\xbb\xbf"))
                except ValidationError as error:
                    problem = error.errors()[0]
                    where = ".".join(map(str, problem["loc"])) or "the line"
                    raise UsageError(
                        f"{path}: line {number} is not an episode ({where}: {problem['msg']}). "
                        "Restore the file, or delete that line and run again."
                    ) from None

    def transcript(self, episode: Episode) -> Transcript | None:
        """None if it is missing or damaged."""
        path = (self.folder / (episode.transcript or "")).resolve()
        if not path.is_file() or not path.is_relative_to(self.folder.resolve()):
            return None
        try:
            return Transcript.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            return None


def _is_torn(line: bytes) -> bool:
    """The half line that a kill leaves at the end of the file."""
    if line.endswith(b"\n"):
        return False
    try:
        orjson.loads(line.removeprefix(b"\xef\xbb\xbf"))
    except ValueError:
        return True
    return False


def open_run(folder: Path) -> Run:
    path = folder / "run.json"
    if not path.is_file():
        raise UsageError(f"{folder}: not a run directory, as it has no run.json. Name a folder that `run` wrote.")
    try:
        table = json.loads(path.read_bytes())
        newer = table["format"] > FORMAT
    except (ValueError, LookupError, TypeError):
        raise UsageError(f"{path}: damaged, or not written by breakeven. Restore it from a copy.") from None
    if newer:
        raise UsageError(f"{path}: has format {table['format']}, and this version reads {FORMAT}. Upgrade breakeven.")
    info = validate(RunInfo, table, str(path))
    return Run(folder, info, validate(StoredConfig, info.config, str(path)))


def check_writable(folder: Path) -> None:
    """Before anything is spent on what will go there."""
    nearest = next(path for path in (folder, *folder.resolve().parents) if os.path.exists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UsageError(f"{folder}: cannot be written. Choose another --out.")


def write_whole(path: Path, text: str) -> None:
    """Readers see the old file or the new one, never half of either."""
    partial = path.with_name(f".{path.name}.partial")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_text(text, encoding="utf-8", newline="\n")
        partial.replace(path)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BreakevenError(
            f"{path}: cannot be written ({error.strerror}). Free some space or fix the permissions, then run the "
            "same command again: finished episodes are kept."
        ) from None


class RunWriter:
    """The one writer of a run directory."""

    def __init__(self, folder: Path) -> None:
        import fcntl  # here, so that reading a run needs nothing that is Unix-only

        self.folder = folder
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

    def begin(self, info: RunInfo) -> None:
        write_whole(self.folder / "run.json", info.model_dump_json(indent=2) + "\n")
        with (self.folder / "episodes.jsonl").open("rb") as file:
            last = b"\n"
            for line in file:
                last = line
            size = file.tell()
        if _is_torn(last):
            self._file.truncate(size - len(last))
        elif not last.endswith(b"\n"):
            self._file.write(b"\n")

    def fill(self, info: RunInfo, lines: Iterable[bytes]) -> None:
        """A whole run at once. run.json comes last, so that half of one never passes for a run."""
        with _writing(self.folder / "episodes.jsonl"), (self.folder / "episodes.jsonl").open("ab") as file:
            file.writelines(lines)
        self.begin(info)

    def add(self, episode: Episode, transcript: Transcript) -> None:
        """Returns once the episode is on disk. Safe to call from any thread."""
        episode.transcript = f"transcripts/{_file_name(episode.config)}/{_file_name(episode.task)}.{episode.trial}.json"
        write_whole(self.folder / episode.transcript, transcript.model_dump_json(indent=1, exclude_defaults=True))
        line = memoryview(episode.model_dump_json().encode() + b"\n")
        with self._appending, _writing(self.folder / "episodes.jsonl"):
            size = os.fstat(self._file.fileno()).st_size
            try:
                while line:
                    line = line[self._file.write(line) :]
            except OSError:
                self._file.truncate(size)  # or the next episode would be glued to half a line
                raise
            os.fsync(self._file.fileno())

    def close(self) -> None:
        if not (self.folder / "run.json").exists():  # the run never began, so it leaves nothing behind
            with suppress(OSError):
                (self.folder / "episodes.jsonl").unlink()
                if self._made_folder:
                    self.folder.rmdir()
        self._file.close()


def _file_name(name: str) -> str:
    """Safe on any file system, and different for different names even where letter case is ignored."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,79}", name):
        return name
    return f"{re.sub(r'[^a-z0-9]+', '-', name.lower())[:60]}~{hashlib.sha256(name.encode()).hexdigest()[:8]}"
