import html


class Safe(str):
    """Text that needs no further escaping."""


def escape(value):
    return value if isinstance(value, Safe) else Safe(html.escape(str(value)))


def escapes(template_name):
    return template_name.endswith((".html", ".xml"))
