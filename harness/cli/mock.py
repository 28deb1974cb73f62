"""The mock command."""

import click

from harness.cli.options import parse_settings


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8642, show_default=True, type=click.IntRange(0, 65535), help="0 takes any free port.")
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--tasks", "sources", multiple=True, metavar="FOLDER", help="Tasks that it can work, beside the built-in ones."
)
@click.option(
    "--set", "settings", multiple=True, metavar="PROFILE.KEY=VALUE", help="Change a number, or add a profile."
)
def mock(host: str, port: int, seed: int, sources: tuple[str, ...], settings: tuple[str, ...]) -> None:
    """Serve the simulated endpoints to any client."""
    import asyncio

    from harness.api.tasks import built_tasks
    from harness.config import PROFILES, MockProfile
    from harness.config.parsing import validate
    from harness.mock.server import Mock, serving

    tables = {name: {"profile": name} for name in PROFILES}
    for key, value in parse_settings(settings).items():
        name, _, field = key.rpartition(".")
        for profile in [name] if name else list(tables):
            tables.setdefault(profile, {})[field] = value
    profiles = {name: validate(MockProfile, table, f"--set {name}") for name, table in tables.items()}
    tasks = {task.name: task for source in ("builtin", *sources) for task in built_tasks(source)}

    async def serve() -> None:
        async with serving(Mock(profiles, list(tasks.values()), seed), host, port) as url:
            click.echo(f"Simulated endpoints at {url} (Chat Completions, Responses and Messages)")
            click.echo(f"Models: {', '.join(profiles)}. Press Ctrl-C to stop.")
            await asyncio.Event().wait()

    asyncio.run(serve())
