"""Finding the agents that the user has installed, and what of this machine they need to see."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from harness.agent.outside.launch import render
from harness.config import AgentCommand, Config, EndpointConfig, Preset
from harness.errors import UsageError
from harness.sandbox import Runtime, Sandbox, Workspace, interpreter_links
from harness.text import excerpt, with_quoted_output
from harness.verify import describe_python

MEMORY_GB = 8
"""The least for each of an agent's processes. Under a tighter cap, some spend most of their CPU collecting garbage."""
VERSION_SECONDS = 180
# pip and uv write the first form where the interpreter's path is long or has a space.
_INTERPRETER = re.compile(rb"""#!/bin/sh\n'''exec' ['"]?(/.*?)['"]? "\$0"|#! *(?:\S*/env +(?:-S +)?)?(\S+)""")


@dataclass(frozen=True)
class Installation:
    program: str
    """The shell words that start it, whichever interpreter a task has on its PATH."""
    readable: tuple[Path, ...]
    version: str | None = None


def with_absolute_paths(config: Config, base: Path) -> Config:
    """`agent_path`, and each word of an agent's command that names a file beside the config."""

    def absolute(command: str | None) -> str | None:
        def word(match: re.Match[str]) -> str:
            path = base / os.path.expanduser(match[0])
            return shlex.quote(os.path.abspath(path)) if os.path.isfile(path) else match[0]

        return command and re.sub(r"""(?<!\S)[\w./~@+-]+(?!\S)(?=(?:[^'"]|'[^']*'|"[^"]*")*$)""", word, command)

    def changes(endpoint: EndpointConfig) -> dict[str, object]:
        agent = endpoint.agent
        if isinstance(agent, AgentCommand):
            commands = {"command": absolute(agent.command), "resume_command": absolute(agent.resume_command)}
            return {"agent": agent.model_copy(update=commands)}
        return {"agent_path": endpoint.agent_path and os.path.abspath(base / os.path.expanduser(endpoint.agent_path))}

    return config.with_each_endpoint(changes)


def find_agents(config: Config, sandbox: Sandbox) -> dict[str, Installation]:
    """For each configuration with an outside agent. Raises before anything is spent if one cannot run."""
    found: dict[str, Installation] = {}
    presets: dict[tuple[str, str | None], Installation] = {}
    for name, endpoint in config.endpoints.items():
        if endpoint.has_outside_agent and not sandbox.bridge:
            raise UsageError(
                f"Configuration `{name}` has an outside agent, which needs bubblewrap: the {sandbox.name} sandbox "
                "cannot let it reach the recording proxy and nothing else. Install it (`apt install bubblewrap`), "
                'and set `sandbox = "bubblewrap"`.'
            )
        if isinstance(endpoint.agent, AgentCommand):
            found[name] = _find_command(name, endpoint.agent)
        elif endpoint.preset:
            key = endpoint.agent, endpoint.agent_path
            presets[key] = found[name] = presets.get(key) or _find_preset(name, endpoint, endpoint.preset, sandbox)
    return found


def _find_preset(name: str, endpoint: EndpointConfig, preset: Preset, sandbox: Sandbox) -> Installation:
    path = shutil.which(endpoint.agent_path or preset.program)
    if not path:
        missing = (
            f"{endpoint.agent_path} is no program" if endpoint.agent_path else f"`{preset.program}` is not on PATH"
        )
        raise UsageError(
            f"Configuration `{name}` needs {endpoint.agent}, but {missing}. Install it with `{preset.install}`, or "
            f"name its program in `agent_path`. breakeven was tested with version {preset.tested_version}."
        )
    installation = _installation(Path(path))
    with closing(Workspace()) as workspace:
        runtime = Runtime(readable=installation.readable, memory_gb=MEMORY_GB)
        view = workspace.for_agent(runtime, Path(tempfile.mkdtemp(dir=workspace.folder)))
        command = render(preset.version_command, {"program": installation.program})
        done = sandbox.run([sandbox.shell, "-c", command], view, VERSION_SECONDS)
    version = re.search(r"\d+\.\d+\.\d+([\w.+-]{0,30}\w)?", done.output)
    if done.exit_code or not version:
        problem = (
            f"{path} does not start in the sandbox. If it is a version manager's script, name the real program in "
            f"`agent_path`; if it needs other folders, list them in `sandbox_read`. It printed:\n{done.output[-1500:]}"
        )
        raise UsageError(*with_quoted_output(f"Configuration `{name}`", problem))
    return replace(installation, version=version[0])


def _find_command(name: str, agent: AgentCommand) -> Installation:
    """The shell finds its program, so that a bare `python3` is the task's. Each file that it names is shown."""
    words = [word for command in (agent.command, agent.resume_command or "") for word in shlex.split(command)]
    readable = [Path(word) for word in words if os.path.isabs(word) and os.path.isfile(word)]
    if "/" in words[0] and not re.search(r"[{$~=]", words[0]):
        if not shutil.which(words[0]):
            raise UsageError(
                f"Configuration `{name}`: {excerpt(words[0])} is no program. A path starts from the config's folder."
            )
        readable += _installation(Path(words[0])).readable
    return Installation("", tuple(readable))


def _installation(program: Path) -> Installation:
    path = program.resolve()
    # The outermost one, since a package's dependencies lie beside it.
    packages = [folder for folder in path.parents if folder.name == "node_modules"][-1:]
    readable = [*(packages or [path]), *interpreter_links(program)]
    with path.open("rb") as file:
        interpreter = _INTERPRETER.match(file.read(1000))
    name = os.fsdecode(interpreter[interpreter.lastindex or 0]) if interpreter else str(program)
    # The Node that it was installed with lies beside it, and the one on PATH may be too old.
    if Path(name).name == "node" and (node := shutil.which(program.with_name("node")) or shutil.which(name)):
        real = subprocess.run([node, "-p", "process.execPath"], capture_output=True, text=True).stdout.strip() or node
        # A build from conda-forge or Homebrew keeps its libraries beside its bin.
        return Installation(shlex.join([real, str(path)]), (*readable, Path(real), Path(real).parents[1] / "lib"))
    if Path(name).name.startswith("python") and os.path.isabs(name):
        readable += [*describe_python(Path(name))[0], *interpreter_links(Path(name))]
        # Isolated, or a task's PYTHONPATH could replace a package that the agent imports.
        return Installation(shlex.join([name, "-I", str(path)]), tuple(readable))
    return Installation(shlex.quote(str(path)), tuple(readable))
