"""Everything that the loop says to a model."""

import hashlib

from harness.tools import load_tools

SYSTEM = """\
You are a coding agent. The project is in your workspace, and paths are relative to its root.
Work on the task with the tools: look at the code, make the change, and check it by running it.
There is no network, and nobody can answer questions. Call tools through the tool interface, never as text.
When the task is complete, call finish with the status "done". If you cannot complete it, say so: call finish with the \
status "gave_up"."""

LEAKED = "Error: you wrote a tool call as text, so nothing was run. Make the call through the tool interface."
REJECTED = "Error: the server rejected your tool call, so nothing was run. Try again. Its reason: {reason}"
TRUNCATED = "Error: the call was cut off by the output limit, so it was not run. Do the work in smaller steps."
CUT_OFF = "Your reply was cut off by the output limit. Carry on, in smaller steps."
GO_ON = "Your reply was empty, and no file has changed. Go on with the task, or call finish."
HANDOVER = """\
{instruction}

Another model started on this task and stopped ({reason}). The workspace has its changes, which may be unfinished or \
wrong."""
NOT_RUN = "Error: a limit was reached, so this call was not run."
FOLLOW_UP = "I tried it, and it still does not work."
SYMPTOM = """\
{follow_up} This check of mine fails, and you cannot see or run it: {test}
{message}
Fix the cause, and not only this case."""
NEW_CONVERSATION = """\
{instruction}

Another model started on this task, and the workspace has its changes. {feedback}"""
HELPER_REPORT = "The helper stopped ({reason}). It said: {words}"


def agent_hash() -> str:
    tools = [(tool.name, tool.description, tool.parameters) for tool in load_tools().values()]
    return hashlib.sha256(repr((SYSTEM, tools)).encode()).hexdigest()[:16]
