import pytest

from cookbook import Catalogue, DuplicateTitle, slugify


def test_slugs():
    assert slugify("Crème brûlée") == "creme-brulee"
    assert slugify("Käsespätzle") == "kaesespaetzle"
    assert slugify("Shepherd’s pie") == "shepherds-pie"


def test_duplicate_title():
    catalogue = Catalogue()
    catalogue.add("Smørrebrød")
    with pytest.raises(DuplicateTitle):
        catalogue.add(" SMØRREBRØD ")
