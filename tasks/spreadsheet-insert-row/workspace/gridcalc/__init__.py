from .errors import Error, FormulaError
from .storage import dumps, loads
from .workbook import Workbook

__all__ = ["Error", "FormulaError", "Workbook", "dumps", "loads"]
