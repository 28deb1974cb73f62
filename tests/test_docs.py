"""What the docs show must work, and what the product offers must be in them."""

import re
import shlex
import tomllib
from pathlib import Path

import click
import pytest

import harness
from harness.analysis.statistics import MIN_TASKS
from harness.cli import cli as command_line
from harness.config import Config
from tests.compatibility.interface import public_names
from tests.support.agent_logs import codex, codex_turn, write
from tests.support.episodes import random_episodes, store
from tests.support.files import PERFECT, ROOT, write_config, write_task

PAGES = {path: path.read_text() for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


def commands(text):
    found = re.findall(r"(?m)(?:^|`)(?:uv run )?breakeven ([^`\n>]+)", text)
    return [shlex.split(command.replace("\\|", "|"), comments=True) for command in found]


def test_every_command_and_flag_that_is_shown_exists():
    shown = [
        words for text in (*blocks("sh"), *re.findall("`[^`\n]+`", "".join(PAGES.values()))) for words in commands(text)
    ]
    assert len(shown) > 40
    for words in shown:
        command = command_line
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        flags = {flag for option in command.params for flag in option.opts} | {"--help"}
        assert set(re.findall(r"--[a-z-]+", " ".join(words))) <= flags, command.name


def test_every_flag_and_every_key_is_documented():
    everything = "".join(PAGES.values())
    names = {name for name in public_names() if " = " not in name}
    flags = {name.split()[-1] for name in names if name.startswith("breakeven ") and " --" in name}
    keys = {name.split()[-1] for name in names if name.split()[0].endswith(".toml")}
    # The gate's flags are documented as its keys.
    assert [
        flag for flag in flags if flag not in everything and f"`{flag[2:].replace('-', '_')}`" not in everything
    ] == []
    assert [key for key in keys if not re.search(rf"[`.\[]{key}\b|\b{key} =", everything)] == []


@pytest.mark.parametrize("block", blocks("toml"), ids=lambda block: block.split("\n")[0])
def test_every_config_that_is_shown_is_valid(block):
    shown, usual = tomllib.loads(block), {"standard": {"mock": "standard"}, "fast": {"mock": "fast"}}
    Config.from_table(shown | {"configs": usual | shown.get("configs", {})}, Path("breakeven.toml"))


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), f"{page.name}: {file}"
            headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(target, ""))
            slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert not anchor or anchor in slugs, f"{page.name}: {file}#{anchor}"


def test_the_readmes_commands_and_the_python_example_run(cli, tmp_path, quick_mock):
    """On quick tasks and our own loop. Other tests run the demo, mining, the agents and the load test."""
    write(tmp_path / "~/.codex/sessions/a.jsonl", codex("session_meta", 0, id="a"), *codex_turn(0, 2, "one"))
    for number in range(MIN_TASKS):
        write_task(tmp_path / f"bench-tasks/task{number}", {"instruction.md": f"Fix add, case {number}."})
    configs = {"standard": PERFECT, "fast": {**PERFECT, "same_model_as": "standard"}}
    with write_config(tmp_path, configs, user={"attention": 0}, tasks=["bench-tasks"]).open("a") as config:
        config.write("\n[gate]\nspeed_tolerance = 0.99\n")  # instant replies are as quick as the machine is
    for words in commands("".join(re.findall(r"```sh\n(.*?)```", PAGES[ROOT / "README.md"], re.DOTALL))):
        if words[0] not in ("demo", "tasks"):
            cli(*(word.replace("$night", "runs/tonight").replace("~", f"{tmp_path}/~") for word in words))
    assert harness.rank("reports/tiers").stopped == "settled"
    [example] = blocks("python")
    exec(example, names := {})
    assert names["summary"].complete


def test_the_commands_that_need_no_endpoint_run(cli):
    episodes = [one.model_copy(update={"config": "standard"}) for one in random_episodes(0, configs=1)]
    store("reports/mine", episodes)
    Path("results.csv").write_text("config,task,wait_seconds,passed\nstandard,a,60,true\n")
    wanted = (["whatif"], ["report", "reports/mine"], ["import", "results.csv"], ["tasks", "new"], ["tasks", "verify"])
    shown = [words for block in blocks("sh") for words in commands(block)]
    for start in wanted:
        matching = [words for words in shown if words[: len(start)] == start]
        assert matching
        for words in matching:
            cli(*words)
