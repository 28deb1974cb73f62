from .query import Query


class Session:
    def __init__(self, conn):
        self.conn = conn
        self._objects = {}
        self.preloaded = {}

    def query(self, model):
        return Query(self, model)

    def adopt(self, model, values):
        """Return the session's object for a row that has just been read."""
        key = model, values["id"]
        if key not in self._objects:
            self._objects[key] = model(self, values)
        return self._objects[key]

    def get(self, model, id):
        return self._objects.get((model, id)) or self.query(model).with_archived().where(id=id).first()

    def insert(self, model, **values):
        sql = f"INSERT INTO {model.table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return self.get(model, self.conn.execute(sql, list(values.values())).lastrowid)

    def flush(self):
        for obj in self._objects.values():
            if changes := obj.changes():
                assignments = ", ".join(f"{name} = ?" for name in changes)
                self.conn.execute(f"UPDATE {obj.table} SET {assignments} WHERE id = ?", [*changes.values(), obj.id])
                obj._stored.update(changes)

    def commit(self):
        self.flush()
        self.conn.commit()
