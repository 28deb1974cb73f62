"""A run directory: written as the run goes, and read back whole."""

from harness.store.atomic import check_writable, new_folder, write_whole
from harness.store.reader import Run, open_run
from harness.store.writer import RunWriter

__all__ = ["Run", "RunWriter", "check_writable", "new_folder", "open_run", "write_whole"]
