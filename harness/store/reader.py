"""Reading a run, finished or not."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import orjson
from pydantic import ValidationError

from harness.config import Config, StoredConfig
from harness.config.parsing import validate
from harness.errors import UsageError
from harness.pricing import Repricing
from harness.records import FORMAT, Charge, Episode, RunInfo, Transcript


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
                if not line.strip() or is_torn(line):
                    continue
                try:
                    episode = Episode.model_validate_json(line.removeprefix(b"\xef\xbb\xbf"))
                except ValidationError as error:
                    problem = error.errors()[0]
                    where = ".".join(map(str, problem["loc"])) or "the line"
                    raise UsageError(
                        f"{path}: line {number} is not an episode ({where}: {problem['msg']}). "
                        "Restore the file, or delete that line and run again."
                    ) from None
                if self.info.repriced:
                    self._prices.reprice_episode(episode)
                yield episode

    def unfinished(self) -> list[Charge]:
        """The requests of episodes that were cut short before they could be stored."""
        if not (path := self.folder / "spending.jsonl").exists():
            return []
        stored, charges = {(episode.config, episode.started_at) for episode in self.lines()}, []
        for line in path.read_bytes().splitlines():
            with suppress(ValidationError):  # an empty or a torn line
                charge = Charge.model_validate_json(line)
                if (charge.config, charge.episode_started_at) not in stored:
                    self._prices.reprice_request(charge, charge.config)
                    charges.append(charge)
        return charges

    @cached_property
    def _prices(self) -> Repricing:
        return Repricing(self.config, self.info)

    def transcript(self, episode: Episode) -> Transcript | None:
        """None if it is missing or damaged."""
        path = (self.folder / (episode.transcript or "")).resolve()
        if not path.is_file() or not path.is_relative_to(self.folder.resolve()):
            return None
        try:
            return Transcript.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            return None


def is_torn(line: bytes) -> bool:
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
