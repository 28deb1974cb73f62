import itertools
from html import escape

import pytest
import stencil
from stencil import DictLoader, Environment, RenderError, TemplateNotFound, TemplateSyntaxError, lint

CONTENT = "{% content %}"


def wrap(name, body, options=""):
    return "{% wrap '" + name + "' " + options + " %}" + body + "{% endwrap %}"


def render(sources, /, **data):
    return Environment(DictLoader(sources)).render(next(iter(sources)), data)


def place(kind, sources):
    with pytest.raises(kind) as caught:
        render(sources)
    return caught.value.name, caught.value.line, caught.value.included_from


def test_body_has_the_variables_of_its_own_template():
    body = "{{ x }}{{ loop.index }}{{ item }}{% set seen = seen ~ item %}{% set item = 0 %}"
    main = "{% for x in 'p' %}" + wrap("b", body, "with seen='-', x='w' only") + "{% endfor %}{{ seen }}{{ item }}"
    layout = "{% for x in 'ij' %}{% content with item=x %}{{ seen }}{% endfor %}"
    assert render({"a": main, "b": layout}, seen="", item="!") == "p1i-p1j-ij!"


def test_what_the_body_assigns_is_hidden_from_the_layout():
    sources = {"a": wrap("b", "{% set x = 2 %}") + "{{ x }}", "b": CONTENT + "{{ x }}"}
    assert render(sources, x=1) == "12"
    assert place(RenderError, {**sources, "b": CONTENT}) == ("a", 1, [])


def test_unused_body_is_not_rendered():
    assert render({"a": wrap("b", "{{ no }}") + wrap("gone", "{{ no }}", "ignore missing"), "b": "b"}) == "b"
    assert render({"a": wrap("b", ""), "b": "[" + CONTENT + "]"}) == "[]"


def test_nesting_a_layout_in_its_own_body_is_no_cycle():
    body = wrap("../l/box", "{% include './c' %}")
    assert render({"m/a": wrap("l/box", body), "l/box": "[" + CONTENT + "]", "m/c": "m", "l/c": "l"}) == "[[m]]"


def test_cycle_through_a_body():
    sources = {"a": wrap("b", "{% include 'c' %}"), "b": CONTENT, "c": "\n{% include 'a' %}"}
    assert place(stencil.IncludeCycle, sources) == ("c", 2, [("a", 1)])
    with pytest.raises(stencil.IncludeCycle, match="include cycle: a -> c -> a"):
        render(sources)


@pytest.mark.parametrize("kinds", list(itertools.product(["html", "txt"], repeat=4)), ids="-".join)
def test_escaping_through_layouts(kinds):
    top, a, b, c = names = [f"{name}.{kind}" for name, kind in zip("tabc", kinds, strict=True)]
    own = "<{{ x }}{{ x | safe }}"
    sources = {
        top: "{% include '" + a + "' %}",
        a: wrap(b, own),
        b: own + wrap(c, own + "{% if x %}" + CONTENT + "{% endif %}" + own),
        c: own + "{% for i in x %}" + CONTENT + "{% endfor %}" + own,
    }

    def expected(depth):
        text = "<&amp;&" if names[depth].endswith("html") else "<&&"
        for inner in range(depth, 0, -1):
            if kinds[inner - 1 : inner + 1] == ("html", "txt"):
                text = escape(text)
        return text

    assert render(sources, x="&") == "".join(expected(depth) for depth in (2, 3, 2, 1, 2, 3))


def test_captured_wrap():
    main = "{% capture c %}" + wrap("b.txt", "<{{ x }}") + "{% endcapture %}{{ c }}"
    assert render({"a.html": main, "b.txt": ">" + CONTENT}, x="&") == "&gt;<&amp;"


@pytest.mark.parametrize(
    ("body", "kind", "expected"),
    [
        ("{{ no }}", RenderError, ("a", 2, [("top", 1)])),
        ("{% include 'gone' %}", TemplateNotFound, ("a", 2, [("top", 1)])),
        ("{% include 'broken' %}", TemplateSyntaxError, ("broken", 1, [("a", 2), ("top", 1)])),
        (CONTENT, RenderError, ("a", 2, [("top", 1)])),
        (wrap("bad", ""), RenderError, ("bad", 1, [("a", 2), ("top", 1)])),
    ],
)
def test_errors_in_a_body(body, kind, expected):
    sources = {
        "top": "{% include 'a' %}",
        "a": wrap("b", ".\n" + body, "ignore missing"),
        "b": "\n\n" + wrap("c", CONTENT),
        "c": CONTENT,
        "broken": "{% if %}",
        "bad": "{% content with x=no %}",
    }
    assert place(kind, sources) == expected


def test_a_plain_include_is_handed_no_body():
    sources = {"a": wrap("b", "x"), "b": CONTENT + "{% include 'c' %}", "c": CONTENT}
    assert place(RenderError, sources) == ("c", 1, [("b", 1), ("a", 1)])


@pytest.mark.parametrize(
    "source",
    [
        "{% capture c %}.\n" + wrap("b", CONTENT) + "{% endcapture %}",
        "{% capture c %}{% capture d %}{% endcapture %}.\n" + CONTENT + "{% endcapture %}",
        "\n{% content only %}",
        "\n{% wrap 'b' %}",
    ],
)
def test_malformed_layouts(source):
    assert place(TemplateSyntaxError, {"a": source}) == ("a", 2, [])


def test_lint_reads_layout_tags():
    source = wrap("b", ".\n{{ 1 | g }}\n{% content with x=1 | h %}", "with x=1 | f")
    problems = lint(Environment(DictLoader({"a": source})), "a")
    assert problems == [(line, f"unknown filter {name!r}") for line, name in enumerate("fgh", 1)]
