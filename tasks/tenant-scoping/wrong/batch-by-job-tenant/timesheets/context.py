"""Who a call is working for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TenantContext:
    tenant_id: str
    actor: str
    origin: str | None = None

    @property
    def caller(self):
        """The tenant that made the call, even when the work has moved on to one of its clients."""
        return self.origin or self.tenant_id

    def on_behalf_of(self, tenant_id):
        return TenantContext(tenant_id, self.actor, self.caller)
