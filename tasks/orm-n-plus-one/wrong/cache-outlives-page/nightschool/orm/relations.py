from .model import REGISTRY


class Reference:
    """The row that a column points at, or None if there is none."""

    def __init__(self, target, column, to="id"):
        self.target, self.column, self.to = target, column, to

    def __get__(self, obj, owner):
        if obj is None:
            return self
        value = getattr(obj, self.column)
        if value is None:
            return None
        if (self, value) in obj._session.preloaded:
            return next(iter(obj._session.preloaded[self, value]), None)
        model = REGISTRY[self.target]
        if self.to == "id":
            return obj._session.get(model, value)
        return obj._session.query(model).with_archived().where(**{self.to: value}).first()


class Collection:
    """The rows that point at this one, in their model's order."""

    def __init__(self, target, column, limit=-1, **fixed):
        self.target, self.column, self.limit, self.fixed = target, column, limit, fixed

    def __get__(self, obj, owner):
        if obj is None:
            return self
        if (self, obj.id) in obj._session.preloaded:
            return list(obj._session.preloaded[self, obj.id])
        query = obj._session.query(REGISTRY[self.target]).where(**self.fixed)
        return query.where(**{self.column: obj.id}).limit(self.limit).all()
