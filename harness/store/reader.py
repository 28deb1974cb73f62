"""Reading a run, finished or not."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from pydantic import ValidationError

from harness.config import Config, StoredConfig
from harness.config.parsing import validate
from harness.errors import UsageError
from harness.pricing import Repricing
from harness.records import FORMAT, Charge, Episode, RunInfo, Transcript
from harness.text import check_depth

MAX_INFO_DEPTH = 200  # pydantic cannot write much deeper JSON back
_BOM = b"\xef\xbb\xbf"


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
        for _, episode in self.stored_lines():
            if self.info.repriced:
                self._prices.reprice_episode(episode)
            yield episode

    def stored_lines(self) -> Iterator[tuple[bytes, Episode]]:
        """Each as it was written, at the prices of that time."""
        path = self.folder / "episodes.jsonl"
        if not os.path.lexists(path):
            return
        with _reading(path) as file:
            for number, line in enumerate(file, 1):
                if not line.strip() or is_torn(line):
                    continue
                try:
                    episode = Episode.model_validate_json(line.removeprefix(_BOM))
                except ValidationError as error:
                    raise _bad_line(path, number, "an episode", error) from None
                yield line, episode

    def unfinished(self) -> list[Charge]:
        """The requests of episodes that were cut short before they could be stored, or set aside by --redo."""
        path = self.folder / "spending.jsonl"
        if not os.path.lexists(path):
            return []
        stored, charges = {(episode.config, episode.started_at) for episode in self.lines()}, []
        with _reading(path) as file:
            for number, line in enumerate(file, 1):
                if not line.strip() or is_torn(line.rstrip()):  # a resumed run writes on after a torn line
                    continue
                try:
                    charge = Charge.model_validate_json(line.removeprefix(_BOM))
                except ValidationError as error:
                    raise _bad_line(path, number, "a charge", error) from None
                if (charge.config, charge.episode_started_at) not in stored:
                    self._prices.reprice_request(charge, charge.config)
                    charges.append(charge)
        return charges

    @cached_property
    def _prices(self) -> Repricing:
        return Repricing(self.config, self.info)

    def transcript(self, episode: Episode) -> Transcript | None:
        """None if it is missing or damaged."""
        try:
            path = self.transcript_path(episode)
            return Transcript.model_validate_json(path.read_bytes()) if path else None
        except (OSError, ValueError):
            return None

    def transcript_path(self, episode: Episode) -> Path | None:
        """None unless it is a file in the run directory."""
        try:
            path = (self.folder / (episode.transcript or "")).resolve()
            return path if path.is_file() and path.is_relative_to(self.folder.resolve()) else None
        except (OSError, ValueError, RuntimeError):  # the last is a loop of links
            return None


@contextmanager
def _reading(path: Path) -> Iterator[BinaryIO]:
    if not os.path.isfile(path):  # opening a pipe would wait for ever
        raise UsageError(f"{path}: is not a file. Restore it from a copy.")
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}). Check its permissions, or restore it.") from None


def _bad_line(path: Path, number: int, expected: str, error: ValidationError) -> UsageError:
    problem = error.errors()[0]
    where = ".".join(map(str, problem["loc"])) or "the line"
    return UsageError(
        f"{path}: line {number} is not {expected} ({where}: {problem['msg']}). "
        "Restore the file, or delete that line and run again."
    )


def is_torn(line: bytes) -> bool:
    """The half line that a kill leaves at the end of the file, or the zeros that a power cut may."""
    if line.endswith(b"\n") or not line.removeprefix(_BOM).startswith((b"{", b"\0")):
        return False
    try:
        json.loads(line)
    except ValueError:
        return True
    except RecursionError:  # no record is that deep
        return False
    return False


def open_run(folder: Path) -> Run:
    path = folder / "run.json"
    if not os.path.lexists(path):
        if os.path.isdir(folder) and not os.access(folder, os.X_OK):
            raise UsageError(f"{folder}: cannot be read. Check its permissions.")
        raise UsageError(f"{folder}: not a run directory, as it has no run.json. Name a folder that `run` wrote.")
    for name in ("episodes.jsonl", "spending.jsonl"):
        if os.path.lexists(folder / name):
            with _reading(folder / name):  # they are read later, by code that counts on being able to
                pass
    try:
        with _reading(path) as file:
            table = json.load(file)
        check_depth(table, MAX_INFO_DEPTH)
        json.dumps(table, ensure_ascii=False).encode()  # half of a surrogate pair could not be written again
        newer = table["format"] > FORMAT
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UsageError(f"{path}: damaged, or not written by breakeven. Restore it from a copy.") from None
    if newer:
        raise UsageError(f"{path}: has format {table['format']}, and this version reads {FORMAT}. Upgrade breakeven.")
    info = validate(RunInfo, table, str(path))
    config = validate(StoredConfig, info.config, str(path))
    if not (config.configs or config.run.baseline):
        raise UsageError(f"{path}: names no configuration. Restore it from a copy.")
    return Run(folder, info, config)
