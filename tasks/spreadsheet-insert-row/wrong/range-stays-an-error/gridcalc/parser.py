"""Formula text to a tree of tuples: (kind, *details)."""

from functools import lru_cache

from .address import Area
from .errors import FormulaError
from .lexer import Token, tokenize

LEVELS = [("=", "<>", "<", ">", "<=", ">="), ("&",), ("+", "-"), ("*", "/")]
END = Token("end", "")


class _Parser:
    def __init__(self, source):
        self.source = source
        self.tokens = [END, *reversed(tokenize(source))]

    def accept(self, *symbols):
        if self.tokens[-1].kind == "symbol" and self.tokens[-1].text in symbols:
            return self.tokens.pop().text
        return None

    def close(self):
        if not self.accept(")"):
            raise FormulaError(f"missing ) in {self.source}")

    def expression(self, level=0):
        if level == len(LEVELS):
            return self.operand()
        node = self.expression(level + 1)
        while symbol := self.accept(*LEVELS[level]):
            node = ("binary", symbol, node, self.expression(level + 1))
        return node

    def operand(self):
        if self.accept("-"):
            return ("binary", "-", ("constant", 0), self.operand())
        if self.accept("("):
            node = self.expression()
            self.close()
            return node
        kind, text = self.tokens.pop()
        if kind == "number":
            return ("constant", int(text) if text.isdigit() else float(text))
        if kind == "text":
            return ("constant", text[1:-1].replace('""', '"'))
        if kind == "reference":
            try:
                return ("area", Area.parse(text))
            except ValueError as error:
                raise FormulaError(str(error)) from None
        if kind == "broken":
            return ("broken",)
        if kind == "word":
            return ("call", text.upper(), self.arguments()) if self.accept("(") else ("name", text.lower())
        raise FormulaError(f"expected a value in {self.source}")

    def arguments(self):
        if self.accept(")"):
            return ()
        nodes = [self.expression()]
        while self.accept(","):
            nodes.append(self.expression())
        self.close()
        return tuple(nodes)


@lru_cache(maxsize=4096)
def parse(source):
    """Parse a formula, without its leading =."""
    parser = _Parser(source)
    node = parser.expression()
    if parser.tokens != [END]:
        raise FormulaError(f"unexpected {parser.tokens[-1].text!r} in {source}")
    return node
