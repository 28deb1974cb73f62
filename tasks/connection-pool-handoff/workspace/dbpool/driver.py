"""The pool's dealings with the database driver.

A connector has connect(). A connection has ping(), close(), execute(sql), commit() and rollback().
A close() that raises, for whatever reason, has still dropped the connection.
"""

import logging
from dataclasses import dataclass

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Entry:
    conn: object
    generation: int
    opened_at: float
    idle_since: float = 0.0


def is_alive(entry):
    try:
        return bool(entry.conn.ping())
    except Exception:
        log.info("ping failed", exc_info=True)
        return False


def hang_up(entry):
    try:
        entry.conn.close()
    except Exception:
        log.info("close failed", exc_info=True)
