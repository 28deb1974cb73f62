from unicodedata import normalize

import pytest
from cookbook import Catalogue, DuplicateTitle, import_csv, slugify

SLUGS = {
    "creme-brulee": "Crème brûlée",
    "kaesespaetzle": "Käsespätzle",
    "aepfel-suess-sauer": "ÄPFEL süß-sauer",
    "roesti": "Rösti",
    "blaabaergroed": "Blåbærgrød",
    "boeuf-a-la-mode": "Bœuf à la mode",
    "dau-phu": "Đậu phụ",
    "golabki": "Gołąbki",
    "lazanki": "Łazanki",
    "shepherds-pie": "Shepherd\u2019s pie",
    "hawaiian-bowl": "Hawai\u02bcian bowl",
    "pound-cake": "½ pound cake",
    "sweet-sour": "Sweet\u2013sour",
    "recipe": "寿司",
}
FORMS = pytest.mark.parametrize(("first", "second"), [("NFC", "NFD"), ("NFD", "NFC")])


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("slug", SLUGS)
def test_slug(slug, form):
    assert slugify(normalize(form, SLUGS[slug])) == slug


def test_long_title_is_cut_at_the_same_place():
    assert slugify(normalize("NFD", "é" * 70)) == slugify("é" * 70) == "e" * 60


@FORMS
def test_equivalent_titles_are_one_title(first, second):
    catalogue = Catalogue()
    recipe = catalogue.add(normalize(first, "Crème brûlée"))
    assert recipe.title == normalize(first, "Crème brûlée")
    assert catalogue.find(normalize(second, "crème  BRÛLÉE")) == recipe
    with pytest.raises(DuplicateTitle):
        catalogue.add(normalize(second, "Crème brûlée"))
    assert len(catalogue) == 1


@FORMS
def test_different_accents_are_different_titles(first, second):
    catalogue = Catalogue()
    assert catalogue.add(normalize(first, "Pâte")).slug == "pate"
    assert catalogue.add(normalize(second, "Pâté")).slug == "pate-2"


def test_import():
    catalogue = Catalogue()
    catalogue.add("Crème brûlée")
    added, skipped = import_csv(catalogue, normalize("NFD", "title,minutes\nCrème brûlée,50\nRösti,35\n"))
    assert [(recipe.title, recipe.slug) for recipe in added] == [(normalize("NFD", "Rösti"), "roesti")]
    assert len(skipped) == 1
