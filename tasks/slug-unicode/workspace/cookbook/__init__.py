from .catalogue import Catalogue, DuplicateTitle, Recipe
from .importer import import_csv
from .slugs import slugify

__all__ = ["Catalogue", "DuplicateTitle", "Recipe", "import_csv", "slugify"]
