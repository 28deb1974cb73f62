from dataclasses import dataclass, field


def is_formula(content):
    return isinstance(content, str) and content.startswith("=")


@dataclass
class Sheet:
    """What was typed into a sheet, by Position."""

    title: str
    contents: dict = field(default_factory=dict)
    formats: dict = field(default_factory=dict)
