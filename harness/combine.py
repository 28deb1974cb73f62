"""Putting episodes from different sittings together, but only if they measure the same thing."""

from collections.abc import Iterator, Sequence, Set

from harness.config import Config, StoredConfig
from harness.errors import UsageError
from harness.records import Episode, RunInfo
from harness.store import Run

# These change what an episode costs or whether it ends in an error, but not what a finished one shows.
_FREE_SETTINGS = {
    *("prices", "standard_prices", "price_provider", "same_model_as", "api_key_env", "headers_env"),
    *("max_retries", "max_retry_wait_seconds", "connect_seconds", "stall_seconds"),
}
_BINDING_LIMITS = ("max_turns", "max_episode_seconds", "max_command_seconds", "max_tool_output_chars")


def differences(old: RunInfo, new: RunInfo, configs: Set[str], tasks: Set[str]) -> Iterator[str]:
    """What has changed for these configurations and tasks."""
    was, now = StoredConfig.model_validate(old.config), StoredConfig.model_validate(new.config)
    if configs and old.agent_hash != new.agent_hash:
        yield "breakeven's system prompt or tools have changed"
    for key in _BINDING_LIMITS if configs else ():
        if (before := getattr(was.run, key)) != (after := getattr(now.run, key)):
            yield f"`{key}` was {before:g} and is now {after:g}"
    for name in sorted({*configs, *(part for whole in configs for part in was.parts_of(whole))}):
        if name not in now.configs:
            yield f"configuration `{name}` is gone"
            continue
        settings = now.configs[name].model_dump()
        for key, before in was.configs[name].model_dump(exclude=_FREE_SETTINGS).items():
            if before != settings[key]:
                short = all(len(repr(value)) < 60 for value in (before, settings[key]))
                yield f"`{key}` of `{name}` " + (
                    f"was {before!r} and is now {settings[key]!r}" if short else "has changed"
                )
    for name in sorted(tasks):
        if name not in new.tasks:
            yield f"task `{name}` is gone"
        elif old.tasks[name].hash != new.tasks[name].hash:
            yield f"task `{name}` has changed"


def merged(runs: Sequence[Run]) -> tuple[RunInfo, Config, Iterator[Episode]]:
    """Several runs as one, under the first one's baseline and [user] values."""
    if not (runs := _distinct(runs)):
        raise UsageError("There is no run to judge. Name at least one run directory.")
    info = runs[0].info.model_copy(deep=True)
    info.config.setdefault("configs", {})
    for run in runs[1:]:
        configs, tasks = info.config["configs"].keys() & run.config.configs, info.tasks.keys() & run.info.tasks
        if changed := list(differences(info, run.info, configs, tasks)):
            raise UsageError(
                f"{run.folder} cannot be judged together with {runs[0].folder}: {'; '.join(changed[:10])}. "
                "Report on them one at a time."
            )
        info.config["configs"] |= run.info.config.get("configs", {})
        info.imported_from += run.info.imported_from
        info.tasks |= run.info.tasks
        info.sandbox = "none" if run.info.sandbox == "none" else info.sandbox
    return info, StoredConfig.model_validate(info.config), (episode for _, episode in renumbered(runs))


def renumbered(runs: Sequence[Run]) -> Iterator[tuple[Run, Episode]]:
    """The same trial in another run is one more trial, and no replacement."""
    offset = 0
    for run in _distinct(runs):
        last = offset
        for episode in run.lines():
            if offset:
                episode.trial += offset
            last = max(last, episode.trial)
            yield run, episode
        offset = last


def _distinct(runs: Sequence[Run]) -> list[Run]:
    return list({run.folder.resolve(): run for run in runs}.values())
