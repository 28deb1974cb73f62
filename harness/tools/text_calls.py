"""Spotting a call that was written as text, so that it is not taken for a final answer."""

import re
from collections.abc import Mapping

from harness.text import parse_json
from harness.tools.validator import Tool

# The families of markup that vLLM's and llama.cpp's tool parsers read. Closing tags count too, because the server's
# parser has often eaten the opening one.
_MARKUP = re.compile(
    r"""
      </?(?:\w{1,20}[:|_])?(?:tool_?calls?|tool_use|function_calls?)(?:[:_-]\w{1,20})?\|?>  # Hermes, MiniMax, Seed...
    | </?tools> | </?TOOLCALL> | </function> | <function(?:=|\ ?name=) | </?arg_(?:key|value)>
    | <(?:\w{1,20}:)?invoke\ name= | </(?:\w{1,20}:)?invoke>
    | </?[|\uff5c]{1,2}\ ?DSML\ ?[|\uff5c]  # DeepSeek
    | <[|\uff5c](?:tool[_\u2581](?:call|sep) | tools_(?:prefix|suffix) | python_(?:tag|start) | call\|)
    | <\|(?:(?:START|END)_ACTION | action_(?:start|end) | function_call | plamo:begin_tool_ | open\|>\ ?tools)
    | \[TOOL_CALLS\] | \[TOOL_REQUEST\] | \bfunctools\[\s{0,9}\{ | \bfunction\ call<\|role_sep\|>
    | \bto=functions\. | \bto=[\w.]{1,60}\ ?<\|
    """,
    re.VERBOSE,
)
_MENTION = re.compile(r"(?<!`)`[^`\n]{1,200}`(?!`)")
_NAMED = re.compile(r"""(?:<function=|(?:invoke|function) name="|to=functions\.|"name"\s*:\s*")([\w.-]+)""")
_ARGUMENTS = re.compile(r"""["'](?:arguments|parameters|args|input)["']\s*:""")


def leaked_calls(text: str, tools: Mapping[str, Tool]) -> list[str]:
    """A name for each call in the text; an empty one where the name cannot be told."""
    prose = _MENTION.sub("", text)  # talk about `<tool_call>` is no call
    names = "|".join(tools)
    found = re.findall(rf"""["'](?:name|tool|tool_name|function)["']\s*:\s*["']({names})["']""", prose)
    if _MARKUP.search(prose):
        # Markup that has no label for the name puts it straight after a tag or a prefix.
        after_tag = re.findall(rf"""(?:[>\]]\s?\[?|call:|functions\.|to=|tool="|\{{")({names})\b""", prose)
        return found or _NAMED.findall(prose) or after_tag or [""]
    if found and _ARGUMENTS.search(prose):
        return found
    parameters = "|".join({key for tool in tools.values() for key in tool.parameters["properties"]})
    # With one of the tool's own parameters, since a project may have a function called search or finish.
    written_out = (
        rf"""^[ \t\[<]*(?:functions\.)?({names})>?\s{{0,9}}[({{<]\s{{0,9}}\{{?["']?(?:{parameters})["']?\s*[=:>]"""
    )
    # What is left of a call once the server has dropped its special tokens, as Mistral's, Gemma's, Kimi's and
    # Functionary's are.
    stripped = rf"^(?:>>>|call:|functions\.)?({names})(?::\d+)?(?:\[ARGS\]|\n)?\{{|^\[({names})\(\)[\],]"
    return (
        re.findall(written_out, prose, re.MULTILINE)
        or ["".join(groups) for groups in re.findall(stripped, prose, re.MULTILINE)]
        or _bare_json(text, tools)
    )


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
