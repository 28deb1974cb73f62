from enum import Enum


class FormulaError(ValueError):
    """The text is not a formula."""


class Error(Enum):
    DIV0 = "#DIV/0!"
    VALUE = "#VALUE!"
    NAME = "#NAME?"
    REF = "#REF!"
    CYCLE = "#CYCLE!"

    def __str__(self):
        return self.value


class Failure(Exception):
    """Carries an error value up to the cell being calculated."""

    def __init__(self, error):
        super().__init__(str(error))
        self.error = error
