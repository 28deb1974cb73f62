from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import total_ordering

from .currencies import decimals


@total_ordering
@dataclass(frozen=True)
class Money:
    minor: int
    currency: str

    def __post_init__(self):
        if type(self.minor) is not int:
            raise TypeError("minor must be an int")

    @classmethod
    def parse(cls, text, currency):
        minor = Fraction(text) * 10 ** decimals(currency)
        if minor.denominator != 1:
            raise ValueError(f"{text!r} is not an amount of {currency}")
        return cls(int(minor), currency)

    @property
    def major(self):
        return Decimal(self.minor).scaleb(-decimals(self.currency))

    def __str__(self):
        return f"{self.major:f}"

    def __bool__(self):
        return self.minor != 0

    def _minor_of(self, other):
        if other.currency != self.currency:
            raise ValueError(f"cannot mix {self.currency} and {other.currency}")
        return other.minor

    def __add__(self, other):
        return Money(self.minor + self._minor_of(other), self.currency)

    def __sub__(self, other):
        return Money(self.minor - self._minor_of(other), self.currency)

    def __lt__(self, other):
        return self.minor < self._minor_of(other)

    def __mul__(self, factor):
        return Money(int((Decimal(self.minor) * factor).to_integral_value(ROUND_HALF_UP)), self.currency)

    def allocate(self, weights):
        if not sum(weights):
            raise ValueError("the weights sum to zero")
        shares = [divmod(abs(self.minor) * weight, sum(weights)) for weight in weights]
        spare = abs(self.minor) - sum(whole for whole, _ in shares)
        lucky = sorted(range(len(shares)), key=lambda i: -shares[i][1])[:spare]
        sign = -1 if self.minor < 0 else 1
        return [Money(sign * (whole + (i in lucky)), self.currency) for i, (whole, _) in enumerate(shares)]
