"""The spool is a list of strings, ``<tenant>/<kind> <JSON argument>``, that the host keeps on disk."""

import json
from contextlib import contextmanager

from .context import acting_as, current_tenant


class Queue:
    def __init__(self, spool):
        self._spool = spool
        self._held = []
        self._depth = 0

    def enqueue(self, kind, argument):
        line = f"{current_tenant()}/{kind} {json.dumps(argument)}"
        if self._depth:
            self._held.append(line)
        else:
            self._push(line)

    @contextmanager
    def batch(self):
        mark = len(self._held)
        self._depth += 1
        try:
            yield
        except BaseException:
            del self._held[mark:]
            raise
        finally:
            self._depth -= 1
            if not self._depth:
                held, self._held = self._held, []
                for line in held:
                    self._push(line)

    def run(self, handlers):
        """Returns how many jobs succeeded."""
        done = 0
        for _ in range(len(self._spool)):
            line = self._spool.pop(0)
            address, _, argument = line.partition(" ")
            tenant_id, _, kind = address.rpartition("/")
            try:
                with acting_as(tenant_id, "system"):
                    handlers[kind](json.loads(argument))
            except Exception:
                self._push(line)
            else:
                done += 1
        return done

    def _push(self, line):
        if line not in self._spool:
            self._spool.append(line)
