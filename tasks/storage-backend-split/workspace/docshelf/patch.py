from copy import deepcopy

from .errors import BadRequest


def _set(document, field, value):
    document[field] = value


def _unset(document, field, value):
    document.pop(field, None)


def _inc(document, field, value):
    current = document.get(field, 0)
    if not isinstance(current, int | float):
        raise BadRequest(f"{field} is not a number")
    document[field] = current + value


def _push(document, field, value):
    current = document.setdefault(field, [])
    if not isinstance(current, list):
        raise BadRequest(f"{field} is not a list")
    current.append(value)


_OPERATORS = {"$set": _set, "$unset": _unset, "$inc": _inc, "$push": _push}


def patched(document, patch):
    result = deepcopy(document)
    for name, fields in patch.items():
        if name not in _OPERATORS:
            raise BadRequest(f"unknown operator: {name}")
        for field, value in fields.items():
            if field == "_id":
                raise BadRequest("_id cannot be changed")
            _OPERATORS[name](result, field, value)
    return result
