"""Requirements such as ``client[ws,tls]>=1.0,<2``."""

import operator
import re
from dataclasses import dataclass

from .errors import InvalidRequirement
from .versions import Version

_REQUIREMENT = re.compile(r"([A-Za-z][\w.-]*)(?:\[([\w,.-]+)\])?(.*)")
_CLAUSE = re.compile(r"(==|!=|>=|<=|>|<)(.+)")
_OPERATORS = {
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


def canonical(name):
    return re.sub(r"[-_.]+", "-", name).lower()


@dataclass(frozen=True)
class Requirement:
    name: str
    extras: tuple
    clauses: tuple

    @classmethod
    def parse(cls, text):
        match = _REQUIREMENT.fullmatch(text.replace(" ", ""))
        if not match:
            raise InvalidRequirement(text)
        clauses = []
        for part in filter(None, match[3].split(",")):
            clause = _CLAUSE.fullmatch(part)
            if not clause:
                raise InvalidRequirement(text)
            clauses.append((clause[1], Version.parse(clause[2])))
        extras = {canonical(extra) for extra in (match[2] or "").split(",") if extra}
        return cls(canonical(match[1]), tuple(sorted(extras)), tuple(clauses))

    def accepts(self, version):
        return all(_OPERATORS[op](version, bound) for op, bound in self.clauses)

    @property
    def names_prerelease(self):
        return any(op != "!=" and bound.is_prerelease for op, bound in self.clauses)

    @property
    def is_exact(self):
        return any(op == "==" for op, _ in self.clauses)
