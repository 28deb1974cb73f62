from .errors import Error, Failure, FormulaError
from .lexer import tokenize
from .parser import parse


class Names:
    def __init__(self):
        self.definitions = {}

    def define(self, name, text):
        if [token.kind for token in tokenize(name)] != ["word"]:
            raise FormulaError(f"not usable as a name: {name}")
        node = parse(text)
        if node[0] != "broken" and (node[0] != "area" or node[1].sheet is None):
            raise FormulaError(f"a name stands for cells on a given sheet, not {text}")
        self.definitions[name.lower()] = text

    def node(self, name):
        if name not in self.definitions:
            raise Failure(Error.NAME)
        return parse(self.definitions[name])
