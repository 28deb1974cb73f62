from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Query:
    session: object
    model: type
    conditions: tuple = ()
    count: int = -1
    archived: bool = False

    def where(self, **equal):
        return replace(self, conditions=self.conditions + tuple(equal.items()))

    def with_archived(self):
        return replace(self, archived=True)

    def limit(self, count):
        return replace(self, count=count)

    def condition(self):
        terms = [f"{name} = ?" for name, _ in self.conditions]
        if not self.archived:
            terms.append("archived = 0")
        return " AND ".join(terms) or "1", [value for _, value in self.conditions]

    def all(self):
        condition, params = self.condition()
        rows = self.session.conn.execute(
            f"SELECT * FROM {self.model.table} WHERE {condition} ORDER BY {self.model.ordering} LIMIT ?",
            [*params, self.count],
        )
        return [self.session.adopt(self.model, dict(row)) for row in rows]

    def first(self):
        found = self.limit(1).all()
        return found[0] if found else None
