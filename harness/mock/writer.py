"""The simulated model as the writer of a mined task's instruction. It only repeats what it was told."""

import re


def simulated_issue(request: str) -> str | None:
    """None unless the request asks for one."""
    found = re.match(r"<commit-message>\n([^\n]*).*\n<interface>\n([^\n]*)\n</interface>", request, re.DOTALL)
    if not found:
        return None
    names = f" The project should offer: {found[2]}." if found[2] else ""
    return f"# {found[1]}\n\nA simulated model wrote this, where a real one would describe the symptom.{names}"
