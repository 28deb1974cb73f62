from .errors import BuildError, KilnError, ManifestError
from .project import Project

__all__ = ["BuildError", "KilnError", "ManifestError", "Project"]
