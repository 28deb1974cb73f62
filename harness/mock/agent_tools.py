"""The tools that an outside agent offers, and how each of the builtin agent's calls is made with them."""

import json
import re
from dataclasses import dataclass
from typing import Any

from harness.mock import shell
from harness.mock.encoders import Json
from harness.mock.step import Call

MAX_TURN_CHARS = 32_000
"""Half of the least that a preset's agent lets its model write in a turn."""
SUBMIT = "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
"""mini-swe-agent asks the model to end by printing this."""
_SHELL_NAME = re.compile(r"bash|shell|terminal|exec|command|^(run|sh)$", re.IGNORECASE)
# A path, the old text and the new, as Claude Code and opencode name them.
_EDIT_FIELDS = (("file_path", "old_string", "new_string"), ("filePath", "oldString", "newString"))
# Edit tools rewrite line ends, and patches are split at them.
_UNSAFE = re.compile("[\0\r\v\f\x1c-\x1e\x85\u2028\u2029\ufeff]")
_BLANKS: Json = {"string": "work", "integer": 60, "number": 60, "boolean": False, "array": [], "object": {}}


@dataclass(frozen=True)
class Tool:
    name: str
    fields: Json
    required: list[str]

    @classmethod
    def from_wire(cls, wire: Json) -> "Tool":
        tool = wire.get("function", wire)
        schema = tool.get("parameters") or tool.get("input_schema") or {}
        return cls(tool.get("name", ""), schema.get("properties", {}), schema.get("required", []))

    def call(self, arguments: Json) -> Call:
        """With those of the arguments that it takes, and any value for what else it requires."""
        given = {name: value for name, value in arguments.items() if name in self.fields}
        blanks = {name: _blank(self.fields.get(name, {})) for name in self.required if name not in given}
        return self.name, json.dumps(given | blanks, ensure_ascii=False)


def _blank(field: Json) -> Any:
    return field["enum"][0] if field.get("enum") else _BLANKS.get(str(field.get("type", "string")))


class AgentTools:
    """Where a method gives text in place of a call, that is a shell command."""

    def __init__(self, tools: list[Json], first_words: str) -> None:
        self._tools = {tool.name.lower(): tool for tool in map(Tool.from_wire, tools)}
        shells = (tool for tool in self._tools.values() if _SHELL_NAME.search(tool.name))
        self.shell = next((tool for tool in shells if {"command", "cmd"} & set(tool.fields)), None)
        self.submits = SUBMIT in first_words
        self._has_patches = {"exec_command", "write_stdin"} <= set(self._tools)

    @property
    def are_builtin(self) -> bool:
        return "finish" in self._tools and (not self.shell or {"list_files", "edit_file"} <= set(self._tools))

    def run(self, command: str) -> Call:
        assert self.shell
        field = "command" if "command" in self.shell.fields else "cmd"
        takes_words = self.shell.fields[field].get("type") == "array"
        return self.shell.call({field: ["sh", "-c", command] if takes_words else command})

    def read(self, path: str) -> Call:
        if tool := self._file_tool("read"):
            return tool.call({**_path(path), "limit": 200})
        return self.run(shell.read(path))

    def miss_path(self, path: str) -> Call:
        return self.run(shell.patch("Update", path, "old", "new")) if self._has_patches else self.read(path)

    def write(self, path: str, text: str) -> list[Call | str]:
        if _is_plain(text) and (tool := self._file_tool("write")) and "content" in tool.fields:
            return [tool.call({**_path(path), "content": text})]
        if _is_plain(text) and self._has_patches and text.endswith("\n"):
            return [self.run(shell.patch("Add", path, "", text))]
        return [*shell.write(path, text)]

    def edit(self, path: str, old: str, new: str) -> list[Call | str]:
        if _is_plain(old + new) and (tool := self._file_tool("edit")):
            if "edits" in tool.fields:  # pi
                return [tool.call({**_path(path), "edits": [{"oldText": old, "newText": new}]})]
            for fields in _EDIT_FIELDS:
                if set(fields) <= set(tool.fields):
                    return [tool.call(dict(zip(fields, (path, old, new), strict=True)))]
        if _is_plain(old + new) and self._has_patches:
            return [self.run(shell.patch("Update", path, old, new))]
        return [*shell.replace(path, old, new)]

    def together(self, changes: list[Call]) -> list[Call]:
        """Codex runs a turn's commands at once, so of two patches to one file, one could be lost."""
        commands = [json.loads(arguments).get("cmd", "") for _, arguments in changes]
        if len(changes) > 1 and all(command.startswith("apply_patch") for command in commands):
            return [self.run(shell.one_patch(commands))]
        return changes

    def finish(self, arguments: Json) -> Call | None:
        if self.submits and self.shell:
            return self.run(f"echo {SUBMIT}")
        return self._tools["finish"].call(arguments) if "finish" in self._tools else None

    @property
    def edits_only_what_was_read(self) -> bool:
        """Claude Code refuses any other edit."""
        return "read" in self._tools and "file_path" in self._tools["read"].fields

    def _file_tool(self, name: str) -> Tool | None:
        tool = self._tools.get(name)
        return tool if tool and _path("").keys() & tool.fields.keys() else None


def _path(path: str) -> Json:
    return dict.fromkeys(("path", "file_path", "filePath"), path)


def _is_plain(text: str) -> bool:
    return len(text) < MAX_TURN_CHARS and not _UNSAFE.search(text)
