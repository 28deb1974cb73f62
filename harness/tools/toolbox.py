"""One episode's tools: validate a call, carry it out, and notice when it is a repeat."""

import errno
import re
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from harness.config import RunSettings
from harness.errors import DISK_FULL, MachineError
from harness.records import EndReason, Fault
from harness.sandbox import Sandbox, Workspace
from harness.suite import INSTALLED, LITTER
from harness.text import clip, well_formed
from harness.tools.files import Files
from harness.tools.patch import apply_patch
from harness.tools.repeats import Repeats
from harness.tools.result import Mistake, Result
from harness.tools.validator import Tool, validate

MAX_COMMAND_BYTES = 100_000
_PATCH_ENVELOPE = re.compile(r"""^\s*(?:(?:cd [^\n]*&&\s*)?apply_?patch\b[^\n]*?\s*["']?)?\*\*\* Begin Patch""")
_MACHINE_TROUBLE = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)


class Toolbox:
    def __init__(
        self, tools: Mapping[str, Tool], workspace: Workspace, sandbox: Sandbox, limits: RunSettings, strict: bool
    ) -> None:
        self.tools = tools
        self._workspace, self._sandbox, self._limits, self._strict = workspace, sandbox, limits, strict
        skipped = LITTER | INSTALLED if workspace.runtime.prefix else LITTER
        self._files = Files(workspace.files, sandbox.visible_root(workspace), limits.max_tool_output_chars, skipped)
        self._repeats = Repeats()
        self._commands: set[str] = set()
        self._started_ns = time.time_ns()

    def call(self, name: str, arguments: str, seconds_left: float) -> Result:
        """Blocks. It raises only for the machine's faults, never for the model's."""
        try:
            parsed = validate(self.tools, name, arguments, null_is_absent=self._strict)
        except Mistake as mistake:
            return self.noted(name, arguments, self._clipped(mistake.result))
        arguments = repr(sorted(parsed.items()))
        if name == "delegate":  # the helper works after this call, so the same request differs if the files do
            arguments += str(self._files.whole_state(self._started_ns))
        # A workspace may be large, so it is walked only to see whether a command that is run again changes it.
        is_rerun = arguments in self._commands
        if name == "run_command":
            self._commands.add(arguments)
        before = self._state(whole=is_rerun)
        result = self._clipped(self._timed(name, parsed, seconds_left))
        after = self._state(whole=is_rerun)
        self._repeats.mark(name, arguments, result, None if after == before else after)
        return result

    def forget_calls(self) -> None:
        """After the user has spoken, the same call again is no repeat."""
        self._repeats = Repeats()

    def noted(self, name: str, arguments: str, result: Result) -> Result:
        """Count a call that was not carried out, since it too may be part of a loop."""
        self._repeats.mark(name, arguments, result)
        return result

    def _state(self, *, whole: bool) -> int:
        return self._files.whole_state(self._started_ns) if whole else self._files.written_state()

    def _clipped(self, result: Result) -> Result:
        return replace(result, text=well_formed(clip(result.text, self._limits.max_tool_output_chars)))

    def _timed(self, name: str, arguments: dict[str, Any], seconds_left: float) -> Result:
        started = time.perf_counter()
        try:
            result = self._execute(name, arguments, seconds_left)
        except Mistake as mistake:
            result = mistake.result
        except OSError as error:
            if error.errno in _MACHINE_TROUBLE:
                raise
            result = Result(f"Error: that path cannot be used ({error.strerror}).", Fault.BAD_PATH)
        if result.seconds is None:
            result.seconds = time.perf_counter() - started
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
        return Result(f"{status}\n{done.output}", seconds=done.seconds, contention_seconds=done.contention_seconds)
