from .columns import Column
from .measure import width
from .panels import beside
from .records import from_records
from .search import highlight
from .styles import link, paint
from .table import Table
from .truncation import truncate
from .wrapping import wrap

__all__ = ["Column", "Table", "beside", "from_records", "highlight", "link", "paint", "truncate", "width", "wrap"]
