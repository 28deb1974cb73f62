"""HTML pages that need no network: their templates, and the data, scripts and styles that go inside them."""

import re
from functools import cache
from importlib.resources import files

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from harness.text import printable


def render_page(template: str, simulated: bool, **values: object) -> str:
    return _templates().get_template(template).render(values, simulated=simulated)


@cache
def _templates() -> Environment:
    pages = Environment(
        loader=PackageLoader("harness.report.page"), autoescape=True, undefined=StrictUndefined, finalize=_finalize
    )
    pages.globals |= {"data": data_element, "inline": _inline}
    pages.filters["with_code"] = _with_code
    return pages


def _with_code(text: str) -> Markup:
    """Backticks mark a setting's name."""
    return Markup(re.sub(r"`([a-z_]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def _finalize(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def data_element(name: str, value: object) -> Markup:
    """NaN becomes null. With no `<` in it, nothing in the data can end its element."""
    text = orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).decode().replace("<", "\\u003c")
    return Markup(f'<script type="application/json" id="data-{name}">{text}</script>')


def _inline(*names: str) -> Markup:
    return Markup(
        "\n".join((files("harness.report.page") / "static" / name).read_text(encoding="utf-8") for name in names)
    )
