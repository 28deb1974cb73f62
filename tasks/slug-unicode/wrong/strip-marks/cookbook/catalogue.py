import unicodedata
from dataclasses import dataclass

from .slugs import slugify


class DuplicateTitle(ValueError):
    pass


@dataclass(frozen=True)
class Recipe:
    title: str
    slug: str
    minutes: int


def _title_key(title):
    # “Crêpes  sucrées” and “CRÊPES SUCRÉES” are one title.
    folded = unicodedata.normalize("NFD", title).casefold()
    return " ".join(unicodedata.normalize("NFD", folded).split())


class Catalogue:
    def __init__(self):
        self._by_slug = {}
        self._by_title = {}

    def __len__(self):
        return len(self._by_slug)

    def add(self, title, minutes=0):
        key = _title_key(title)
        if key in self._by_title:
            raise DuplicateTitle(f"“{title}” is already in the catalogue")
        base = slug = slugify(title)
        number = 1
        while slug in self._by_slug:
            number += 1
            slug = f"{base}-{number}"
        recipe = self._by_slug[slug] = self._by_title[key] = Recipe(title, slug, minutes)
        return recipe

    def get(self, slug):
        return self._by_slug.get(slug)

    def find(self, title):
        return self._by_title.get(_title_key(title))
