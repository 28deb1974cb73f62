import tomllib
from dataclasses import dataclass
from pathlib import Path

from .errors import ConfigError


@dataclass(frozen=True)
class Document:
    path: Path
    label: str
    extends: str | None
    includes: list
    values: dict


class Documents:
    """The TOML files under one folder."""

    def __init__(self, root):
        self.root = Path(root).resolve()
        self._parsed = {}

    def get(self, name, folder=None):
        path = ((folder or self.root) / name).resolve()
        if path not in self._parsed:
            self._parsed[path] = self._parse(path)
        return self._parsed[path]

    def _parse(self, path):
        if not path.is_relative_to(self.root):
            raise ConfigError(f"{path.name} is outside the settings folder")
        label = path.relative_to(self.root).as_posix()
        try:
            values = tomllib.loads(path.read_text(encoding="utf-8"))
        except (OSError, tomllib.TOMLDecodeError) as error:
            raise ConfigError(f"cannot read {label}: {error}") from error
        return Document(path, label, values.pop("extends", None), values.pop("include", []), values)

    def with_includes(self, document, trail=()):
        """The document and all it includes, lowest layer first."""
        if document.label in trail:
            raise ConfigError(f"{document.label} includes itself")
        layers = []
        for name in document.includes:
            layers += self.with_includes(self.get(name, document.path.parent), (*trail, document.label))
        return [*layers, document]
