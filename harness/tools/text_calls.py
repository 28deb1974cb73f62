"""Spotting a call that was written as text, so that it is not taken for a final answer."""

import re
from collections.abc import Mapping

from harness.text import parse_json
from harness.tools.validator import Tool

# The opening tag is often missing, because the server's parser has eaten it.
_MARKUP = re.compile(
    r"</?(?:tool_calls?|tool_use|tools|function_calls?)>|</function>|<function=|<invoke name=|\[TOOL_CALLS\]"
    r"|<[|\uff5c](?:tool[_\u2581]call|python_tag|call\|)|\bto=functions\."
)
_MENTION = re.compile(r"(?<!`)`[^`\n]{1,200}`(?!`)")
_NAMED = re.compile(
    r"""<function=([\w.-]+)|<invoke name="([\w.-]+)|to=functions\.(\w+)|"name"\s*:\s*"([\w.-]+)" """.strip()
)
_ARGUMENTS = re.compile(r"""["'](?:arguments|parameters|args|input)["']\s*:""")


def leaked_calls(text: str, tools: Mapping[str, Tool]) -> list[str]:
    """A name for each call in the text; an empty one where the name cannot be told."""
    prose = _MENTION.sub("", text)  # talk about `<tool_call>` is no call
    names = "|".join(tools)
    found = re.findall(rf"""["'](?:name|tool|function)["']\s*:\s*["']({names})["']""", prose)
    if _MARKUP.search(prose):
        return found or [next(filter(None, groups)) for groups in _NAMED.findall(prose)][:1] or [""]
    if found and _ARGUMENTS.search(prose):
        return found
    parameters = "|".join({key for tool in tools.values() for key in tool.parameters["properties"]})
    # With one of the tool's own parameters, since a project may have a function called search or finish.
    written_out = (
        rf"""^[ \t\[<]*(?:functions\.)?({names})>?\s{{0,9}}[({{<]\s{{0,9}}\{{?["']?(?:{parameters})["']?\s*[=:>]"""
    )
    return re.findall(written_out, prose, re.MULTILINE) or _bare_json(text, tools)


def _bare_json(text: str, tools: Mapping[str, Tool]) -> list[str]:
    try:
        value = parse_json(text.strip().removeprefix("```json").strip("`"))
    except ValueError:
        return []
    if not isinstance(value, dict) or not value:
        return []
    if isinstance(name := value.get("name"), str) and _ARGUMENTS.search(text):
        return [name]
    fits = [name for name, tool in tools.items() if tool.validator.is_valid(value)]
    return fits if len(fits) < 2 else [""]
