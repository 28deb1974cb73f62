"""List filters: `q` (text in the name or shelf), `suppliers` (any of these ids) and `low` (needs ordering)."""

from .errors import BadRequest


def normalise(filters):
    """Drop the filters that are not set, and put the others in one form."""
    result = {}
    for name, value in (filters or {}).items():
        if name == "q":
            value = (value or "").strip()
        elif name == "suppliers":
            value = frozenset(value or ())
        elif name == "low":
            value = bool(value)
        else:
            raise BadRequest(f"unknown filter {name!r}")
        if value:
            result[name] = value
    return result


def where(filters):
    """Return a condition and its parameters."""
    terms, params = [], []
    for name, value in normalise(filters).items():
        if name == "q":
            terms.append("instr(lower(p.name), lower(?)) OR instr(lower(p.shelf), lower(?))")
            params += [value, value]
        elif name == "suppliers":
            terms.append(f"p.supplier_id IN ({', '.join('?' * len(value))})")
            params += value
        else:
            terms.append("p.on_hand + p.on_order < p.minimum")
    if len(terms) > 1:
        terms = [f"({term})" for term in terms]
    return " AND ".join(terms) or "1", params
