import sqlite3

from . import schema
from .db import transaction
from .errors import MigrationError


def version(conn):
    return conn.execute("PRAGMA user_version").fetchone()[0]


def upgrade(conn, target=None):
    """Bring the file up to `target` (by default the newest version) and return its version."""
    target = len(schema.STEPS) if target is None else target
    current = version(conn)
    if not current <= target <= len(schema.STEPS):
        raise MigrationError(f"cannot go from version {current} to {target}")
    # Dropping a table would cascade, and this setting cannot be changed inside a transaction.
    enforced = conn.execute("PRAGMA foreign_keys").fetchone()[0]
    conn.execute("PRAGMA foreign_keys = OFF")
    try:
        with transaction(conn):
            for step in schema.STEPS[current:target]:
                step(conn)
            conn.execute(f"PRAGMA user_version = {target}")
    except sqlite3.Error as error:
        raise MigrationError(str(error)) from error
    finally:
        conn.execute(f"PRAGMA foreign_keys = {enforced}")
    return target
