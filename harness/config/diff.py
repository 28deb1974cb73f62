"""Whether two runs are comparable, and if not, what differs."""

from collections.abc import Iterator, Set
from typing import Any

from harness.config import Config, EndpointConfig, StoredConfig
from harness.records import RunInfo

_PRICES = {"prices", "standard_prices", "price_provider"}
_MOCK_PRICES = {"input_price", "output_price"}
# These change whether an episode ends in an error, or how it is scored, but not what a finished one shows.
_FREE_SETTINGS = {
    *("same_model_as", "agent_path", "api_key_env", "headers_env", "concurrency", "requests_per_minute"),
    *("max_retries", "max_retry_wait_seconds", "connect_seconds", "stall_seconds"),
}
_COMPATIBLE_RELEASES = {"0.1.0", "0.2.0"}
"""They give a model the same prompt and tools and time it alike, so one may add to another's run."""
_EPISODE_LIMITS = ("follow_ups", "max_turns", "max_episode_seconds", "max_command_seconds", "max_tool_output_chars")


def differences(old: RunInfo, new: RunInfo, configs: Set[str], tasks: Set[str]) -> Iterator[str]:
    """What has changed for these configurations and tasks."""
    was, now = StoredConfig.model_validate(old.config), StoredConfig.model_validate(new.config)
    if configs:
        before, after = old.versions.get("breakeven"), new.versions.get("breakeven")
        if before != after and not {before, after} <= _COMPATIBLE_RELEASES:
            yield f"breakeven was version {before} and is now {after}"
        if old.agent_hash != new.agent_hash:
            yield "breakeven's system prompt or tools have changed"
        yield from changed_limits(was, now)
        yield from changed_settings(was, now, configs)
    for name in sorted(tasks):
        if name not in new.tasks:
            yield f"task `{name}` is gone"
        elif old.tasks[name].hash != new.tasks[name].hash:
            yield f"task `{name}` has changed"


def changed_limits(was: Config, now: Config) -> Iterator[str]:
    for key in _EPISODE_LIMITS:
        if (before := getattr(was.run, key)) != (after := getattr(now.run, key)):
            yield f"`{key}` was {before:g} and is now {after:g}"
    if was.run.follow_ups and now.run.follow_ups and was.run.feedback != now.run.feedback:
        yield f"`feedback` was {was.run.feedback} and is now {now.run.feedback}"


def changed_settings(was: Config, now: Config, configs: Set[str]) -> Iterator[str]:
    for name in sorted({*configs, *(part for whole in configs for part in was.parts_of(whole))}):
        if name not in now.configs:
            yield f"configuration `{name}` is gone"
            continue
        settings = _measured_settings(now.configs[name])
        for key, before in _measured_settings(was.configs[name]).items():
            if before != (after := settings[key]):
                is_short = all(len(repr(value)) < 60 for value in (before, after))
                yield f"`{key}` of `{name}` " + (f"was {before!r} and is now {after!r}" if is_short else "has changed")


def changed_prices(was: Config, now: Config) -> list[str]:
    """The names of the configurations."""
    return [name for name, old in was.configs.items() if _prices(old) != _prices(now.configs.get(name, old))]


def _measured_settings(endpoint: EndpointConfig) -> dict[str, Any]:
    mock = endpoint.mock and endpoint.mock.model_dump(exclude=_MOCK_PRICES)
    # Naming a provider in place of its address usually changes nothing.
    where = {
        "provider": endpoint.provider if endpoint.is_shaped_by_provider else None,
        "base_url": None if endpoint.url == endpoint.vendor_url else endpoint.url,
    }
    return {**endpoint.model_dump(exclude=_FREE_SETTINGS | _PRICES), **where, "mock": mock}


def _prices(endpoint: EndpointConfig) -> object:
    mock = endpoint.mock and endpoint.mock.model_dump(include=_MOCK_PRICES)
    return endpoint.model_dump(include=_PRICES), endpoint.price_list, mock
