"""Rankings that were not measured: from bare numbers, or from a stored run at another speed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness.analysis import Ranking, Summary, rank, tabulate
from harness.analysis.ranking.warnings import Notice
from harness.analysis.whatif.retiming import retimed
from harness.analysis.whatif.scenario import rank_scenario
from harness.api.ranking import rank_runs
from harness.config import AssumedConfig, Retiming, Scenario, User
from harness.config.parsing import key_name, read_toml, validate
from harness.errors import UsageError, suggest
from harness.formatting import listed
from harness.report import write_reports
from harness.store import Run, open_run
from harness.tools import tool_names


@dataclass
class _Changes:
    """The --set values, by what they apply to."""

    user: dict[str, str] = field(default_factory=dict)
    for_all: dict[str, str] = field(default_factory=dict)
    by_config: dict[str, dict[str, str]] = field(default_factory=dict)


def what_if(source: Path | None, example: Path, values: Mapping[str, str], out: Path | None) -> Summary:
    """`source` is a run directory or a file of numbers. Without one, the numbers are those in `example`."""
    if out and (out / "run.json").exists():
        raise UsageError(f"{out}: holds a measured run, whose reports would be replaced. Choose another --out.")
    changes = _parse_changes(values)
    if source and source.is_dir():
        ranking = _project(open_run(source), changes)
    else:
        scenario = read_toml(source or example, Scenario)
        if not source and _replaces(changes, scenario):
            ranking = _rank_numbers(User(), {}, changes)
        else:
            ranking = _rank_numbers(scenario.user, scenario.configs, changes)
    if out:
        write_reports(ranking, out)
    return ranking.summary


def _parse_changes(values: Mapping[str, str]) -> _Changes:
    changes = _Changes()
    for written, value in values.items():
        name, _, written_key = written.removeprefix("configs.").rpartition(".")
        key = key_name(written_key)
        if name:
            changes.by_config.setdefault(name, {})[key] = value
        elif key in User.model_fields:
            changes.user[key] = value
        elif key in AssumedConfig.model_fields:
            changes.for_all[key] = value
        else:
            hint = suggest(written_key, AssumedConfig.model_fields | User.model_fields)
            raise UsageError(f"--set: unknown key `{written_key}`. {hint}")
    return changes


def _replaces(changes: _Changes, example: Scenario) -> bool:
    """Named configurations that have every required key replace the example, unless they are just a part of it."""
    if set(changes.by_config) < set(example.configs):
        return False
    required = {"tokens_per_second", "failure_rate"}
    return all(required <= {*table, *changes.for_all} for table in changes.by_config.values())


def _rank_numbers(user: User, configs: Mapping[str, AssumedConfig], changes: _Changes) -> Ranking:
    known = {name: config.model_dump(exclude_none=True) for name, config in configs.items()}
    tables = {
        name: known.get(name, {}) | changes.for_all | changes.by_config.get(name, {})
        for name in known | changes.by_config
    }
    scenario = {"user": user.with_values(changes.user, "--set"), "configs": tables}
    return rank_scenario(validate(Scenario, scenario, "--set"))


def _project(run: Run, changes: _Changes) -> Ranking:
    """A stored run as it would have gone at other speeds, with the same mistakes."""
    if not (changes.for_all or changes.by_config):
        raise UsageError("Say what to change, as in --set NAME.tokens_per_second=500 or --set ttft_seconds=0.2.")
    measured = {config.name: config.tokens_per_second for config in rank_runs([run]).summary.configs}
    names = [*measured, *changes.by_config] if changes.for_all else list(changes.by_config)
    retimings = {name: validate(Retiming, changes.for_all | changes.by_config.get(name, {}), "--set") for name in names}
    rates = {}
    for name in retimings:
        if name not in measured:
            raise UsageError(f"{run.folder}: has no configuration `{name}`. {suggest(name, measured)}")
        if not (rate := measured[name]):
            raise UsageError(
                f"{run.folder}: `{name}` has no measured tokens/s to scale. Use `whatif` with bare numbers."
            )
        rates[name] = rate
    episodes = tabulate(retimed(run.lines(), retimings, rates), run.config, run.info, tool_names())
    ranking = rank(replace(episodes, basis="projection"), run.config.user.with_values(changes.user, "--set"))
    made = [
        f"{name} at {key} = {value:g}"
        for name, retiming in retimings.items()
        for key, value in retiming
        if value is not None
    ]
    text = f"A projection, not a measurement: {listed(made)}, with the same mistakes and prices."
    return ranking.with_first_warning(Notice("Projection", text))
