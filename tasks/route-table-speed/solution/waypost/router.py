from .converters import Converters
from .entries import Mount, Route
from .paths import split, toggle_slash
from .patterns import Pattern
from .results import Found, NotAllowed, NotFound, Redirect
from .table import Table


class Router:
    def __init__(self, ignore_case=False, converters=None):
        self._ignore_case = ignore_case
        self.converters = converters or Converters()
        self._table = Table(self.converters, ignore_case)

    def add(self, name, template, methods=("GET",), priority=0):
        pattern = Pattern(template, self.converters, self._ignore_case)
        return self._table.put(Route(name, pattern, frozenset(m.upper() for m in methods), priority))

    def mount(self, name, template, router, priority=0):
        pattern = Pattern(template.rstrip("/"), self.converters, self._ignore_case, prefix=True)
        return self._table.put(Mount(name, pattern, router, priority))

    def remove(self, name):
        self._table.remove(name)

    def entry(self, name):
        return self._table.get(name)

    def entries(self):
        """Every route and mount, in order of precedence."""
        return self._table.in_order()

    def resolve(self, method, path):
        method = method.upper()
        matches = list(self._matches(split(path)))
        if matches:
            return _choose(matches, method) or NotAllowed(_methods(matches))
        other = toggle_slash(path)
        if other and _choose(list(self._matches(split(other))), method):
            return Redirect(other)
        return NotFound()

    def allowed_methods(self, path):
        return _methods(self._matches(split(path)))

    def _matches(self, segments):
        for entry in self._table.candidates(segments):
            found = entry.pattern.match(segments) if entry.enabled else None
            if found is None:
                continue
            params, rest = found
            if isinstance(entry, Mount):
                for name, route, inner in entry.router._matches(rest):
                    yield f"{entry.name}:{name}", route, {**params, **inner}
            else:
                yield entry.name, entry, params


def _choose(matches, method):
    for wanted in (method, "GET") if method == "HEAD" else (method,):
        for name, route, params in matches:
            if wanted in route.methods:
                return Found(name, params)
    return None


def _methods(matches):
    methods = {method for _, route, _ in matches for method in route.methods}
    if "GET" in methods:
        methods.add("HEAD")
    return tuple(sorted(methods))
