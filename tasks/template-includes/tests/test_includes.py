import pytest
import stencil
from stencil import DictLoader, Environment, RenderError, TemplateNotFound, TemplateSyntaxError, lint


def environment(sources):
    return Environment(DictLoader(sources), globals={"site": "example.com"})


def render(sources, /, **data):
    return environment(sources).render(next(iter(sources)), data)


def failure(kind, sources, /, **data):
    with pytest.raises(kind) as caught:
        render(sources, **data)
    return caught.value


def place(error):
    return error.name, error.line, error.included_from


def test_sees_loop_variables_and_may_repeat():
    main = "{% for x in xs %}{% include 'b' %}\n{% endfor %}{% include 'c' %}"
    sources = {"a": main, "b": "{{ loop.index }}{{ x }}{% include 'c' %}", "c": ";"}
    assert render(sources, xs="pq", x="outer") == "1p;2q;;"


def test_assignments_stay_inside():
    inner = "{% for i in 'ab' %}{% set x = x ~ i %}{% endfor %}{% capture y %}!{% endcapture %}{{ x }}{{ y }}"
    assert render({"a": "{% include 'b' %} {{ x }}{{ y }}", "b": inner}, x="1", y="2") == "1ab! 12"


@pytest.mark.parametrize("name", ["given", "made"])
def test_new_names_stay_inside(name):
    error = failure(RenderError, {"a": "{% include 'b' with given=1 %}{{ " + name + " }}", "b": "{% set made = 1 %}"})
    assert place(error) == ("a", 1, [])


def test_with_values_are_evaluated_outside():
    assert render({"a": "{% include 'b' with x=y, y=x %}{{ x }}", "b": "{{ x }}{{ y }}"}, x=1, y=2) == "211"


def test_keywords_as_names_and_in_strings():
    main = "{% include with with only=only, t=xs | join(', u=1 only') %}"
    sources = {"a": main, "b only": "{{ only }}{{ t }}{{ z }}"}
    assert render(sources, only="o", xs="pq", z="z", **{"with": "b only"}) == "op, u=1 onlyqz"


def test_only_sees_the_real_globals():
    sources = {"a": "{% set site = 'x' %}{% include 'b' with n=n only %}{% include 'b' %}", "b": "{{ n }}{{ site }} "}
    assert render(sources, n=1) == "1example.com 1x "


def test_only_hides_data_all_the_way_down():
    error = failure(RenderError, {"a": "{% include 'b' only %}", "b": "{% include 'c' %}", "c": "{{ n }}"}, n=1)
    assert place(error) == ("c", 1, [("b", 1), ("a", 1)])


def test_relative_names():
    sources = {
        "mail/a": "{% include './parts/' ~ kind %}{% include './end' %}",
        "mail/parts/b": "{% include './end' %}{% include '../end' %}{% include 'end' %}",
        "mail/parts/end": "1",
        "mail/end": "2",
        "end": "3",
    }
    assert render(sources, kind="b") == "1232"


@pytest.mark.parametrize(
    ("outer", "inner", "expected"),
    [
        ("a.html", "b.html", "<i>&lt;&|&lt;"),
        ("a.html", "b.txt", "&lt;i&gt;&lt;&amp;|&lt;"),
        ("a.txt", "b.html", "<i>&lt;&|<"),
        ("a.txt", "b.txt", "<i><&|<"),
    ],
    ids=["html-html", "html-text", "text-html", "text-text"],
)
def test_escaping(outer, inner, expected):
    assert (
        render({outer: "{% include name %}|{{ x }}", inner: "<i>{{ x }}{{ '&' | safe }}"}, name=inner, x="<")
        == expected
    )


def test_captured_include_is_escaped_once():
    sources = {"a.html": "{% capture c %}{% include 'b.txt' %}{% endcapture %}{{ c }}", "b.txt": "<"}
    assert render(sources) == "&lt;"


@pytest.mark.parametrize("name", ["nope", "../b"])
def test_missing(name):
    sources = {"a": "{% include 'b' %}", "b": "\n{% include name %}"}
    assert place(failure(TemplateNotFound, sources, name=name)) == ("b", 2, [("a", 1)])
    assert render({"a": "[{% include name ignore missing with x=1 only %}]", "b": "b"}, name=name) == "[]"


def test_ignore_missing_excuses_nothing_inside():
    sources = {"a": "{% include 'b' ignore missing %}", "b": "\n\n{% include 'c' %}"}
    assert place(failure(TemplateNotFound, sources)) == ("b", 3, [("a", 1)])


def test_unreached_includes_do_nothing():
    assert render({"a": "{% if 0 %}{% include 'a' %}{% include 'nope' %}{% endif %}ok"}) == "ok"


@pytest.mark.parametrize("tag", ["3", "3 ignore missing", "nope", "'b' with x=nope"])
def test_errors_in_the_tag_belong_to_the_includer(tag):
    assert place(failure(RenderError, {"a": "\n{% include\n" + tag + " %}", "b": ""})) == ("a", 2, [])


@pytest.mark.parametrize(
    "tag", ["", "'b' with", "'b' with x", "'b' with x=1,", "'b' with x=1 y=2", "'b' ignore", "'b' only with x=1"]
)
def test_malformed(tag):
    with pytest.raises(TemplateSyntaxError) as caught:
        environment({"a": "\n{% include " + tag + " %}"}).get_template("a")
    assert place(caught.value) == ("a", 2, [])


def test_cycle():
    sources = {"top": "{% include 'p/a' %}", "p/a": "\n{% include './b' only %}", "p/b": "\n\n{% include '../p/a' %}"}
    error = failure(stencil.IncludeCycle, sources)
    assert isinstance(error, RenderError)
    assert error.message == "include cycle: p/a -> p/b -> p/a"
    assert place(error) == ("p/b", 3, [("p/a", 2), ("top", 1)])


def test_including_itself():
    error = failure(stencil.IncludeCycle, {"a": "{% include './a' ignore missing %}"})
    assert str(error) == "a:1: include cycle: a -> a"


def test_trail_is_the_same_every_time():
    env = environment(
        {"a": "{% if 1 %}\n\n{% include 'b' %}{% endif %}", "b": "{#\n#}{% include 'c' %}", "c": "{{ x }}"}
    )
    for _ in range(2):
        with pytest.raises(RenderError) as caught:
            env.render("a")
        assert str(caught.value) == "c:1: 'x' is undefined\n  included from b:2\n  included from a:3"
    assert env.render("a", {"x": 5}) == "\n5"


def test_syntax_error_in_an_included_template():
    sources = {"a": "{% include 'b' %}", "b": "\n{% include './c' ignore missing %}", "c": "\n\n{% if 1 %}"}
    assert place(failure(TemplateSyntaxError, sources)) == ("c", 3, [("b", 2), ("a", 1)])


def test_edits_show_at_once():
    sources = {"a": "{% include 'b' ignore missing %}"}
    env = environment(sources)
    assert env.render("a") == ""
    for text in ("one", "two"):
        sources["b"] = text
        assert env.render("a") == text


def test_render_started_by_a_filter_is_independent():
    env = environment({"a": "{% include 'b' %}", "b": "{% if n %}{{ 0 | again }}{% endif %}{{ n }}"})
    env.filters["again"] = lambda n: env.render("a", {"n": n})
    assert env.render("a", {"n": 1}) == "01"


def test_lint_reads_the_whole_tag():
    env = environment(
        {"a": "{% if 1 %}\n{% include 'b' | one with x=1 | upper, y=2 | two %}{% endif %}", "b": "{{ 1 | three }}"}
    )
    assert lint(env, "a") == [(2, "unknown filter 'one'"), (2, "unknown filter 'two'")]


def test_templates_without_includes():
    data = {"s": "", "xs": "<b"}
    env = environment({"a.html": "{% for x in xs %}{% set s = x ~ s %}{% endfor %}{{ s }}"})
    assert env.render("a.html", data) == "b&lt;"
    assert data["s"] == ""
