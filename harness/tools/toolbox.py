"""One episode's tools: validate a call, carry it out, and notice when it is a repeat."""

import errno
import re
import time
from collections import Counter
from collections.abc import Mapping
from typing import Any

from harness.config import RunSettings
from harness.errors import DISK_FULL, MachineError
from harness.records import EndReason, Fault
from harness.sandbox import Sandbox, Workspace
from harness.suite import files_in
from harness.text import clip, well_formed
from harness.tools.files import Files
from harness.tools.patch import apply_patch
from harness.tools.result import Mistake, Result
from harness.tools.validator import Tool, validate

LOOP_CALLS = 5
MAX_COMMAND_BYTES = 100_000
_WRITERS = ("write_file", "edit_file", "apply_patch", "run_command")
_NOISE = re.compile(r"\b\d+\.\d+ ?m?s\b|0x[0-9a-f]{6,}|pytest-\d+")  # durations, addresses and temporary folders
_PATCH_ENVELOPE = re.compile(r"""^\s*(?:(?:cd [^\n]*&&\s*)?apply_?patch\b[^\n]*?\s*["']?)?\*\*\* Begin Patch""")
_MACHINE_TROUBLE = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)


class Toolbox:
    def __init__(
        self, tools: Mapping[str, Tool], workspace: Workspace, sandbox: Sandbox, limits: RunSettings, strict: bool
    ) -> None:
        self.tools = tools
        self._workspace, self._sandbox, self._limits, self._strict = workspace, sandbox, limits, strict
        self._files = Files(workspace.root, sandbox.visible_root(workspace), limits.max_tool_output_chars)
        self._seen: Counter[int] = Counter()
        self._state = self._snapshot()

    def call(self, name: str, arguments: str, seconds_left: float) -> Result:
        """Blocks. It raises only for the machine's faults, never for the model's."""
        started = time.perf_counter()
        parsed: dict[str, Any] | None = None
        try:
            parsed = validate(self.tools, name, arguments, null_is_absent=self._strict)
            result = self._execute(name, parsed, seconds_left)
        except Mistake as mistake:
            result = mistake.result
        except OSError as error:
            if error.errno in _MACHINE_TROUBLE:
                raise
            result = Result(f"Error: that path cannot be used ({error.strerror}).", Fault.BAD_PATH)
        if result.seconds is None:
            result.seconds = time.perf_counter() - started
        result.text = well_formed(clip(result.text, self._limits.max_tool_output_chars))
        if parsed is not None and name in _WRITERS:
            self.notice_changes()
        return self.noted(name, arguments if parsed is None else repr(sorted(parsed.items())), result)

    def notice_changes(self) -> None:
        if (state := self._snapshot()) != self._state:
            self._state = state
            self._seen.clear()

    def noted(self, name: str, arguments: str, result: Result) -> Result:
        """Mark the same call with the same result, and no file changed in between, as a repeat or a loop."""
        key = hash((name, arguments, _NOISE.sub("", result.text)))
        self._seen[key] += 1
        if self._seen[key] >= LOOP_CALLS:
            result.ends = result.ends or EndReason.LOOP
        if self._seen[key] > 1 and not result.fault and name != "finish":
            result.fault = Fault.REPEAT
            result.text = f"Error: you made this same call before and nothing has changed. It gave:\n{result.text}"
        return result

    def _execute(self, name: str, arguments: dict[str, Any], seconds_left: float) -> Result:
        if any(
            _PATCH_ENVELOPE.match(arguments.get(key, "")[:500])
            for key in ("command", "content", "old_text", "new_text")
        ):
            editor = "apply_patch" if "apply_patch" in self.tools else "edit_file, with plain old_text and new_text"
            raise Mistake(Fault.EDIT_MISS, f"{name} does not take a patch, so nothing was changed. Call {editor}.")
        match name:
            case "finish":
                return Result("Finished.", ends=EndReason(arguments["status"]), words=arguments["summary"])
            case "delegate":
                return Result("The helper's report.", words=arguments["task"])
            case "apply_patch":
                return apply_patch(self._files, arguments["patch"])
            case "run_command":
                wanted = arguments.get("timeout_seconds", self._limits.max_command_seconds)
                return self._run(arguments["command"], min(wanted, self._limits.max_command_seconds, seconds_left))
        result: Result = getattr(self._files, name)(**arguments)
        return result

    def _run(self, command: str, timeout: float) -> Result:
        if "\0" in command or len(command.encode()) > MAX_COMMAND_BYTES:
            raise Mistake(None, f"a command can have no NUL and at most {MAX_COMMAND_BYTES:,} bytes. Use write_file.")
        done = self._sandbox.run([self._sandbox.shell, "-c", command], self._workspace, timeout)
        if done.disk_was_full:  # whatever the command printed would mislead the model
            raise MachineError(DISK_FULL)
        if done.timed_out:
            status = f"Timed out after {timeout:.3g} seconds, and was stopped."
        else:
            status = "Stopped: it printed too much." if done.flooded else f"Exit code {done.exit_code}."
        return Result(f"{status}\n{done.output}", seconds=done.seconds)

    def _snapshot(self) -> int:
        """Small files by content, so that writing the same bytes again is no change."""
        state: list[object] = []
        files = files_in(self._workspace.root)
        for name, path in files.items():
            try:
                stat = path.lstat()
                small = len(files) <= 200 and stat.st_size < 100_000 and not path.is_symlink()
                state.append((name, stat.st_mode, hash(path.read_bytes()) if small else stat.st_mtime_ns))
            except OSError:
                state.append(name)
        return hash(tuple(state))
