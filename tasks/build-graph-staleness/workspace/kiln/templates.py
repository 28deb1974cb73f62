import re

INCLUDE = re.compile(r"^@include(\??) +(\S+) *\n?", re.MULTILINE)
VARIABLE = re.compile(r"\{\{ *(\w+) *\}\}")


def _locate(context, name):
    for folder in context.setting("include_path"):
        if context.exists(f"{folder}/{name}"):
            return f"{folder}/{name}"
    return None


def _substitute(context, text):
    def replace(match):
        value = context.setting(f"vars.{match[1]}")
        if value is None:
            context.fail(f"undefined variable {match[1]}")
        return value

    return VARIABLE.sub(replace, text)


def _expand(context, path, source, trail):
    if path in trail:
        context.fail(f"{path} includes itself")

    def replace(match):
        optional, name = match.groups()
        found = _locate(context, name)
        if found is None:
            return "" if optional else context.fail(f"cannot find {name}, included by {path}")
        text = context.read(found)
        rendered = context.scratch.setdefault("partials", {})
        if found not in rendered:
            rendered[found] = _expand(context, found, text, [*trail, path])
        return rendered[found]

    return INCLUDE.sub(replace, _substitute(context, source))


def render(context, path):
    return _expand(context, path, context.read(path), [])
