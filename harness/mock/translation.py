"""A script, which is written in the builtin agent's tools, as the turns that an outside agent can carry out."""

import json
import re
from collections.abc import Container, Iterator
from dataclasses import replace

from harness.mock.agent_tools import MAX_TURN_CHARS, AgentTools
from harness.mock.script import NOT_MY_TASK
from harness.mock.step import Call, Step, garbled
from harness.records import Fault

SIDE_REPLY = Step("Simulated work on a coding task")
# Some agents drop a turn that has neither text nor a whole call, and would then be given the same turn for ever.
_BEFORE_A_MISTAKE = "Let me try this."
_DROPPED_TURN = re.compile(r"Tool call error:\s+<error>|Your previous response reached the output token limit")


def translated(script: list[Step], tools: AgentTools, files: Container[str]) -> list[Step]:
    """`files` are those that the workspace starts with."""
    steps: list[Step] = []
    read: set[str] = set()
    for step in script if tools.shell else [NOT_MY_TASK]:
        if step.fault is Fault.REJECTED:  # an agent quits at that, or sends the same request again
            continue
        if step.fault and (mistake := _mistake(step.fault, tools)):
            steps.append(mistake)
            continue
        paths = [(name, json.loads(arguments).get("path")) for name, arguments in step.calls]
        read.update(path for name, path in paths if name == "read_file")
        unread = dict.fromkeys(path for _, path in paths if path and path not in read and path in files)
        if unread and tools.edits_only_what_was_read:
            steps.append(Step("First I will read what I mean to change.", tuple(map(tools.read, unread))))
            read.update(unread)
        steps += _turns(step, tools)
    return steps


def dropped_turns(user_text: str, tools: AgentTools) -> int:
    """mini-swe-agent leaves a faulty turn out of its history, and puts a complaint in its place."""
    return len(_DROPPED_TURN.findall(user_text)) if tools.submits else 0


def _turns(step: Step, tools: AgentTools) -> Iterator[Step]:
    """An agent may run a turn's calls at once, so a command has a turn to itself."""
    name, arguments = step.calls[0]
    if name == "finish":
        call = tools.finish(json.loads(arguments))
        yield Step(json.loads(arguments)["summary"], (call,) if call else ())
        return
    groups: list[list[Call | str]] = []
    for part in (part for call in step.calls for part in _parts(call, step.fault, tools)):
        if groups and _can_join(groups[-1], part):
            groups[-1].append(part)
        else:
            groups.append([part])
    for group in groups:
        commands = [part for part in group if isinstance(part, str)]
        calls = [part for part in group if not isinstance(part, str)]
        yield Step(step.text, tuple(tools.together(calls) or [tools.run("\n".join(commands))]))


def _can_join(group: list[Call | str], part: Call | str) -> bool:
    return type(group[0]) is type(part) and sum(len("".join(one)) for one in (*group, part)) <= MAX_TURN_CHARS


def _parts(call: Call, fault: Fault | None, tools: AgentTools) -> list[Call | str]:
    name, arguments = call[0], json.loads(call[1])
    match name:
        case "list_files":
            return ["ls"]
        case "read_file":
            return [(tools.miss_path if fault is Fault.BAD_PATH else tools.read)(arguments["path"])]
        case "write_file":
            return tools.write(arguments["path"], arguments["content"])
        case "edit_file":
            return tools.edit(arguments["path"], arguments["old_text"], arguments["new_text"])
    return [arguments["command"]]


def _mistake(fault: Fault, tools: AgentTools) -> Step | None:
    """Made on a command that changes nothing, since an agent may repair a call and run it."""
    name, arguments = tools.run("ls")
    if fault is Fault.SCHEMA:
        return Step(_BEFORE_A_MISTAKE, ((name, "{}"),))
    step = garbled(fault, (name, arguments))
    return step and replace(step, text=step.text or _BEFORE_A_MISTAKE)
