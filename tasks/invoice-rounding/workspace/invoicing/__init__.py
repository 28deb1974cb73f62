from .loader import load_invoice
from .model import Invoice, Line, Totals
from .pricing import totals

__all__ = ["Invoice", "Line", "Totals", "load_invoice", "totals"]
