import pytest
from orderdesk import Order, build_app, collaborators
from orderdesk.repository import Orders

READS = {"next_id", "get", "with_status"}


class Recorder:
    """Stands in front of a collaborator, noting calls and raising on request."""

    def __init__(self, name, real, calls, faults):
        self._name, self._real, self._calls, self._faults = name, real, calls, faults

    def __getattr__(self, attribute):
        found = getattr(self._real, attribute)
        if not callable(found) or attribute in READS:
            return found

        def call(*args, **kwargs):
            label = f"{self._name}.{attribute}"
            shown = [f"{a.id} {a.status}" if isinstance(a, Order) else a for a in (*args, *kwargs.values())]
            self._calls.append((label, *shown))
            if label in self._faults:
                raise self._faults.pop(label)
            return found(*args, **kwargs)

        return call


@pytest.fixture
def calls():
    return []


@pytest.fixture
def faults():
    return {}


@pytest.fixture
def app(calls, faults):
    parts = {"orders": Orders()}
    for name in ["payments", "ledger", "warehouse", "loyalty", "mailer", "metrics"]:
        parts[name] = getattr(collaborators, name.title())()
    app = build_app(**{name: Recorder(name, real, calls, faults) for name, real in parts.items()})
    app.inventory.receive("kettle", 10)
    return app
