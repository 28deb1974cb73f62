from .columns import Column
from .measure import width
from .records import from_records
from .table import Table
from .truncation import truncate
from .wrapping import wrap

__all__ = ["Column", "Table", "from_records", "truncate", "width", "wrap"]
