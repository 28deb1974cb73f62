from . import patterns
from .errors import QueryError
from .lexer import tokenize
from .nodes import FIELDS, And, Contains, Equals, Like, Not, Or

OPERATORS = {":": Contains, "=": Equals, "~": Like}


class Parser:
    def __init__(self, tokens, fields):
        self.tokens = tokens
        self.fields = fields
        self.position = 0

    def peek(self):
        return self.tokens[self.position].kind

    def take(self, *kinds):
        token = self.tokens[self.position]
        if token.kind not in kinds:
            raise QueryError(f"expected {' or '.join(kinds)}, found {token.kind}")
        self.position += 1
        return token

    def either(self):
        operands = [self.both()]
        while self.peek() == "OR":
            self.take("OR")
            operands.append(self.both())
        return Or(tuple(operands)) if len(operands) > 1 else operands[0]

    def both(self):
        operands = [self.single()]
        while self.peek() not in ("OR", ")", "end"):
            if self.peek() == "AND":
                self.take("AND")
            operands.append(self.single())
        return And(tuple(operands)) if len(operands) > 1 else operands[0]

    def single(self):
        token = self.take("NOT", "(", "word", "string")
        if token.kind == "NOT":
            return Not(self.single())
        if token.kind == "(":
            node = self.either()
            self.take(")")
            return node
        if token.kind == "word" and self.peek() in OPERATORS:
            if token.text not in self.fields:
                raise QueryError(f'unknown field "{token.text}"')
            operator = self.take(*OPERATORS).kind
            value = self.take("word", "string")
            return OPERATORS[operator](token.text, patterns.read(value) if operator == "~" else value.text)
        return Contains(None, token.text)


def parse(text, fields=FIELDS, wildcards=True):
    parser = Parser(tokenize(text, wildcards), fields)
    node = parser.either()
    parser.take("end")
    return node
