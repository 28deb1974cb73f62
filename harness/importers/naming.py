"""Names for configurations that their logs call alike. Each name gains what sets it apart, and no more."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from pathlib import Path
from typing import Any

from harness.importers.logged import LoggedTrial
from harness.importers.trial import Trial
from harness.text import well_formed

_SECRET = re.compile(r"key|secret|passw|credential|auth|token$", re.IGNORECASE)
_SHOWN = re.compile(r"[\w./+-]{1,20}")
Settings = Mapping[str, Any]


def tell_apart(records: Sequence[LoggedTrial]) -> list[Trial]:
    versions = _versions(records)
    folders = _folders(records)
    trials = []
    for record, labels, version in zip(records, _setting_labels(records), versions, strict=True):
        config = record.trial.config
        words = [*labels, *version, *folders.get((config, record.run_folder), ())]
        trials.append(record.trial._replace(config=well_formed(f"{config} ({', '.join(words)})" if words else config)))
    return trials


def count_configs(records: Sequence[LoggedTrial]) -> int:
    """How many the logs show that there are. Runs that differ only in folder or version may be one."""
    labels = _setting_labels(records)
    return len({(record.trial.config, *words) for record, words in zip(records, labels, strict=True)})


def _setting_labels(records: Sequence[LoggedTrial]) -> list[list[str]]:
    own = _differences([((one.trial.config, one.harness), one.settings) for one in records])
    suite = _differences([((one.trial.config, one.suite), one.suite_settings) for one in records])
    return [list((second | first).values()) for first, second in zip(own, suite, strict=True)]


def _versions(records: Sequence[LoggedTrial]) -> list[list[str]]:
    """An agent that failed to install has no version, and belongs with the rest of its run."""
    of_config = {one.trial.config: one.version for one in records if one.version}
    of_run = {(one.trial.config, one.run_folder): one.version for one in records if one.version}
    versions = [
        one.version or of_run.get((one.trial.config, one.run_folder)) or of_config.get(one.trial.config)
        for one in records
    ]
    rows = [(one.trial.config, {"version": version}) for one, version in zip(records, versions, strict=True)]
    return [list(labels.values()) for labels in _differences(rows)]


def _differences(rows: Sequence[tuple[Hashable, Settings]]) -> list[dict[str, str]]:
    """For each (group, settings), a label for each of its settings on which the group does not agree."""
    texts = [(group, _as_text(settings)) for group, settings in rows]
    keys: defaultdict[Hashable, set[str]] = defaultdict(set)
    for group, settings in texts:
        keys[group].update(settings)
    seen: defaultdict[Hashable, dict[str | None, int]] = defaultdict(dict)
    for group, settings in texts:
        for key in keys[group]:
            values = seen[group, key]
            values.setdefault(settings.get(key), len(values) + 1)
    return [
        {
            # A long value, such as an address or a prompt, may hold a secret, so it is only numbered.
            key: f"{key}={value}" if _SHOWN.fullmatch(value) else f"{key} #{seen[group, key][value]}"
            for key, value in settings.items()
            if len(seen[group, key]) > 1
        }
        for group, settings in texts
    ]


def _as_text(settings: Settings) -> dict[str, str]:
    return {
        key: value if isinstance(value, str) else json.dumps(value, sort_keys=True)
        for key, value in sorted(_significant(settings).items())
    }


def _significant(settings: Settings) -> dict[str, Any]:
    """Without credentials and what is not set."""
    inner = {key: _significant(value) if isinstance(value, dict) else value for key, value in settings.items()}
    return {key: value for key, value in inner.items() if value not in (None, "", [], {}) and not _SECRET.search(key)}


def _folders(records: Sequence[LoggedTrial]) -> dict[tuple[str, Path], list[str]]:
    """Runs that name no model may have used different ones, so each is known by its folder."""
    runs: defaultdict[str, set[Path]] = defaultdict(set)
    for record in records:
        if not record.names_model:
            runs[record.trial.config].add(record.run_folder)
    labels = {}
    for config, folders in runs.items():
        if len(folders) > 1:
            is_name_enough = len({folder.name for folder in folders}) == len(folders)
            common = Path(os.path.commonpath(list(folders))).parent
            for folder in folders:
                labels[config, folder] = [folder.name if is_name_enough else folder.relative_to(common).as_posix()]
    return labels
