"""Expressions are tuples: (operator, value, *operands)."""

import re
from collections.abc import Mapping

from .errors import RenderError, TemplateError, TemplateSyntaxError

_WORD = re.compile(r""""[^"]*"|'[^']*'|\w+|==|!=|\S""")


class Words:
    """The inside of one tag, read from left to right."""

    def __init__(self, token):
        self.line = token.line
        self._left = _WORD.findall(token.text)

    def fail(self, message):
        raise TemplateSyntaxError(message, line=self.line)

    def take(self):
        if not self._left:
            self.fail("unexpected end of tag")
        return self._left.pop(0)

    def accept(self, *words):
        return self.take() if self._left and self._left[0] in words else None

    def expect(self, word):
        if not self.accept(word):
            self.fail(f"expected {word!r}")

    def name(self):
        word = self.take()
        if not word.isidentifier():
            self.fail(f"expected a name, found {word!r}")
        return word

    def end(self):
        if self._left:
            self.fail(f"unexpected {self._left[0]!r}")

    def expression(self):
        if self.accept("not"):
            return ("not", None, self.expression())
        left = self._joined()
        if operator := self.accept("==", "!="):
            return (operator, None, left, self._joined())
        return left

    def _joined(self):
        left = self._filtered()
        while self.accept("~"):
            left = ("~", None, left, self._filtered())
        return left

    def _filtered(self):
        value = self._atom()
        while self.accept("."):
            value = ("attribute", self.name(), value)
        while self.accept("|"):
            value = ("filter", self.name(), value)
            if self.accept("("):
                value += (self.expression(),)
                while self.accept(","):
                    value += (self.expression(),)
                self.expect(")")
        return value

    def _atom(self):
        word = self.take()
        if word == "(":
            inner = self.expression()
            self.expect(")")
            return inner
        if len(word) > 1 and word[0] in "\"'":
            return ("constant", word[1:-1])
        if word.isdecimal():
            return ("constant", int(word))
        if not word.isidentifier():
            self.fail(f"unexpected {word!r}")
        return ("variable", word)


def evaluate(expression, context):
    operator, value, *operands = expression
    args = [evaluate(operand, context) for operand in operands]
    match operator:
        case "constant":
            return value
        case "variable":
            return context.get(value)
        case "attribute":
            return _attribute(args[0], value)
        case "filter":
            return _apply(context.env.filters, value, args)
        case "not":
            return not args[0]
        case "~":
            return f"{args[0]}{args[1]}"
        case _:
            return (args[0] == args[1]) == (operator == "==")


def _attribute(owner, name):
    try:
        return owner[name] if isinstance(owner, Mapping) else getattr(owner, name)
    except (KeyError, AttributeError):
        raise RenderError(f"no attribute {name!r}") from None


def _apply(filters, name, args):
    if name not in filters:
        raise RenderError(f"unknown filter {name!r}")
    try:
        return filters[name](*args)
    except (TypeError, ValueError, TemplateError) as error:
        raise RenderError(f"filter {name!r} failed: {error}") from error
