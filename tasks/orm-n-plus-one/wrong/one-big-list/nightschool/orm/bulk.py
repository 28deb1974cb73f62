"""Loading one relation for many objects."""

from contextlib import contextmanager

from .model import REGISTRY
from .relations import Reference

CHUNK = 30000


def _matches(query, column, values):
    """Map each value to the objects it selects. SQLite matches them, so collation and affinity apply."""
    found = {value: [] for value in values if value is not None}
    wanted = list(found)
    condition, params = query.condition()
    for start in range(0, len(wanted), CHUNK):
        chunk = wanted[start : start + CHUNK]
        rows = query.session.conn.execute(
            f"""WITH wanted (_key) AS (VALUES {", ".join(["(?)"] * len(chunk))})
                SELECT * FROM (
                    SELECT t.*, _key, row_number() OVER (PARTITION BY _key ORDER BY {query.model.ordering}) AS _rank
                    FROM wanted CROSS JOIN {query.model.table} t ON t.{column} = +_key WHERE {condition}
                ) WHERE ? < 0 OR _rank <= ? ORDER BY _rank""",
            [*chunk, *params, query.count, query.count],
        )
        for row in map(dict, rows):
            key = row.pop("_key")
            del row["_rank"]
            found[key].append(query.session.adopt(query.model, row))
    return found


@contextmanager
def preloading(session):
    """Yield load(objects, relation). What it loads answers attribute access until the block ends."""

    def load(objects, relation):
        model = REGISTRY[relation.target]
        query = session.query(model)
        if isinstance(relation, Reference):
            values = [getattr(obj, relation.column) for obj in objects]
            known = {}
            if relation.to == "id":
                known = {v: [session._objects[model, v]] for v in values if (model, v) in session._objects}
            found = known | _matches(query.with_archived(), relation.to, [v for v in values if v not in known])
        else:
            query = query.where(**relation.fixed).limit(relation.limit)
            found = _matches(query, relation.column, [obj.id for obj in objects])
        session.preloaded.update({(relation, value): group for value, group in found.items()})
        return [obj for group in found.values() for obj in group]

    try:
        yield load
    finally:
        session.preloaded.clear()
