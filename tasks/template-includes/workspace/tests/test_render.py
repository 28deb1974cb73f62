import pytest

from stencil import DictLoader, Environment, RenderError


def render(source, **data):
    return Environment(DictLoader({"t.html": source})).render("t.html", data)


def test_loop_and_escaping():
    assert render("{% for x in xs %}{{ loop.index }}{{ x }}{% endfor %}", xs="<b") == "1&lt;2b"


def test_set_in_a_loop_updates_the_outer_variable():
    assert render("{% set s = '' %}{% for x in xs %}{% set s = x ~ s %}{% endfor %}{{ s }}", xs="abc") == "cba"


def test_error_location():
    with pytest.raises(RenderError, match="t.html:3: 'x' is undefined"):
        render("{# one\ntwo #}\n{{ x }}")
