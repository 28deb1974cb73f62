"""Results that other harnesses made, turned into a run directory. What a source lacks stays unknown."""

from harness.importers.importing import ImportOptions, import_results

__all__ = ["ImportOptions", "import_results"]
