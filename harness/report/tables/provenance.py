"""What was measured, when and with what."""

from harness.analysis import ConfigSummary, EpisodeTable, Summary
from harness.config import Config
from harness.config.address import url_variables
from harness.formatting import UNKNOWN, listed
from harness.report.tables import Table

MAX_TASK_ROWS = 2000


def provenance(summary: Summary, episodes: EpisodeTable) -> list[Table]:
    tables = [_run(summary, episodes), _models(summary, episodes.config), _tasks(episodes)]
    return [table for table in tables if table.rows]


def _run(summary: Summary, episodes: EpisodeTable) -> Table:
    info, settings, stamp = episodes.info, episodes.config.run, "%Y-%m-%d %H:%M UTC"
    rows = {
        "Imported" if info.imported_from else "Started": info.started_at.strftime(stamp),
        "Last episode": summary.measured_at and summary.measured_at.strftime(stamp),
        "Imported from": ", ".join(info.imported_from),
        "Merged from": ", ".join(info.merged_from),
        "Episodes": f"{len(episodes.rows):,}",
        "Versions": ", ".join(f"{name} {version}" for name, version in info.versions.items()),
    }
    if info.tasks:
        rows |= {
            "Settings": f"trials {settings.trials}, concurrency {settings.concurrency}, seed {settings.seed}",
            "Follow-ups": f"up to {settings.follow_ups}, feedback {settings.feedback}" if settings.follow_ups else None,
            "Sandbox": info.sandbox,
            "Prompt and tools hash": info.agent_hash,
        }
    return Table("The run", ["What", "Value"], [[name, value] for name, value in rows.items() if value], (0, 1))


def _models(summary: Summary, config: Config) -> Table:
    rows = [[one.label, *_serving(one, config)] for one in summary.configs if one.name in config.configs]
    return Table("Models", ["Configuration", "Asked for", "Served", "Tiers served"], rows, (0, 1, 2, 3))


def _serving(metrics: ConfigSummary, config: Config) -> list[str]:
    endpoint = config.configs[metrics.name]
    if route := endpoint.route:
        asked = f"{route.fast} or {route.full}, by {route.by}"
    elif endpoint.mock:
        asked = f"the mock, over {endpoint.api}"
    else:
        host = endpoint.base_url if url_variables(endpoint) else endpoint.host
        asked = f"{endpoint.model} at {host}, over {endpoint.api}"
    asked += f", {endpoint.tier} tier" if endpoint.tier else ""
    asked += f", under {metrics.agent_label}" if metrics.agents else ""
    return [asked, *(listed(seen) if seen else UNKNOWN for seen in (metrics.served_models, metrics.served_tiers))]


def _tasks(episodes: EpisodeTable) -> Table:
    tasks = sorted(episodes.info.tasks.items())
    rows = [
        [name, task.kind, task.difficulty, f"{task.hand_minutes:g}" if task.hand_minutes else "not set", task.hash]
        for name, task in tasks[:MAX_TASK_ROWS]
    ]
    notes = (f"run.json lists all {len(tasks):,}.",) if len(tasks) > len(rows) else ()
    return Table("Task hashes", ["Task", "Kind", "Difficulty", "Minutes by hand", "Hash"], rows, (0, 1, 2, 4), notes)
