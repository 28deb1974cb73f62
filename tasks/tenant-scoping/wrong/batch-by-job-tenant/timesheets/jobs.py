"""The spool is a list of strings, ``<tenant>/<kind> <JSON argument>``, that the host keeps on disk."""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field

from .context import TenantContext


@dataclass
class _Hold:
    depth: int = 0
    lines: list = field(default_factory=list)


class Queue:
    def __init__(self, spool):
        self._spool = spool
        self._holds = {}  # by calling tenant

    def enqueue(self, ctx, kind, argument):
        line = f"{ctx.tenant_id}/{kind} {json.dumps(argument)}"
        if ctx.tenant_id in self._holds:
            self._holds[ctx.tenant_id].lines.append(line)
        else:
            self._push(line)

    @contextmanager
    def batch(self, ctx):
        hold = self._holds.setdefault(ctx.tenant_id, _Hold())
        mark = len(hold.lines)
        hold.depth += 1
        try:
            yield
        except BaseException:
            # Blanked rather than removed: batches may overlap, and the others' marks must stay valid.
            hold.lines[mark:] = [None] * (len(hold.lines) - mark)
            raise
        finally:
            hold.depth -= 1
            if not hold.depth:
                del self._holds[ctx.tenant_id]
                for line in filter(None, hold.lines):
                    self._push(line)

    def run(self, handlers):
        """Returns how many jobs succeeded."""
        done = 0
        for _ in range(len(self._spool)):
            line = self._spool.pop(0)
            address, _, argument = line.partition(" ")
            tenant_id, _, kind = address.rpartition("/")
            try:
                handlers[kind](TenantContext(tenant_id, "system"), json.loads(argument))
            except Exception:
                self._push(line)
            else:
                done += 1
        return done

    def _push(self, line):
        if line not in self._spool:
            self._spool.append(line)
