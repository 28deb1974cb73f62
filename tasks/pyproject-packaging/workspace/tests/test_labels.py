from shelfmark.labels import render


def test_plain_label():
    assert render("512") == "512 Science\n"
