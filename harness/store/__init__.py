"""A run directory: written as the run goes, and read back whole."""

from harness.store.files import check_writable, new_folder, write_whole
from harness.store.reading import Run, open_run
from harness.store.writing import RunWriter

__all__ = ["Run", "RunWriter", "check_writable", "new_folder", "open_run", "write_whole"]
