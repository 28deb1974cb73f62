from .errors import TemplateNotFound


def canonical(name):
    parts = []
    for part in name.split("/"):
        if part == "..":
            if not parts:
                raise TemplateNotFound(f"no template {name!r}")
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


class DictLoader:
    """Serves sources from a mapping, which the admin screen edits in place."""

    def __init__(self, sources):
        self.sources = sources

    def source(self, name):
        try:
            return self.sources[name]
        except KeyError:
            raise TemplateNotFound(f"no template {name!r}") from None
