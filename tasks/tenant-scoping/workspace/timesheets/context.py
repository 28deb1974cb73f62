"""Who the process is working for."""

from contextlib import contextmanager

_tenant = None
_actor = None
_epoch = 0


def activate(tenant_id, actor):
    global _tenant, _actor, _epoch
    if tenant_id != _tenant:
        _epoch += 1
    _tenant, _actor = tenant_id, actor


@contextmanager
def acting_as(tenant_id, actor=None):
    before = (_tenant, _actor)
    activate(tenant_id, actor or _actor)
    try:
        yield
    finally:
        activate(*before)


def current_tenant():
    if _tenant is None:
        raise RuntimeError("no tenant is active")
    return _tenant


def current_actor():
    return _actor


def epoch():
    return _epoch
