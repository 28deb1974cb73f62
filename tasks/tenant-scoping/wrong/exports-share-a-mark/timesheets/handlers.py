class Handlers:
    def __init__(self, exports, audit, send):
        self._exports = exports
        self._audit = audit
        self._send = send

    def table(self):
        return {"review": self.review, "statement": self.statement}

    def review(self, ctx, project):
        self._send(ctx.tenant_id, f"Please review {project}", [])
        self._audit.record(ctx, f"review {project}")

    def statement(self, ctx, period):
        self._send(ctx.tenant_id, f"Statement {period}", list(self._exports.lines(ctx)))
        self._audit.record(ctx, f"statement {period}")
