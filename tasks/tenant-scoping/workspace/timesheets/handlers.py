from .context import current_tenant


class Handlers:
    def __init__(self, exports, audit, send):
        self._exports = exports
        self._audit = audit
        self._send = send

    def table(self):
        return {"review": self.review, "statement": self.statement}

    def review(self, project):
        self._send(current_tenant(), f"Please review {project}", [])
        self._audit.record(f"review {project}")

    def statement(self, period):
        self._send(current_tenant(), f"Statement {period}", list(self._exports.lines()))
        self._audit.record(f"statement {period}")
