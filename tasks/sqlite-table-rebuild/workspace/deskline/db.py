import sqlite3
from contextlib import contextmanager


def connect(path):
    """Open a desk file in autocommit mode."""
    conn = sqlite3.connect(path, isolation_level=None)
    conn.row_factory = sqlite3.Row
    conn.execute("PRAGMA foreign_keys = ON")
    return conn


@contextmanager
def transaction(conn):
    conn.execute("BEGIN IMMEDIATE")
    try:
        yield
        conn.commit()
    except BaseException:
        conn.rollback()
        raise


def quote(name):
    return '"' + name.replace('"', '""') + '"'


def literal(value):
    if isinstance(value, int):
        return str(int(value))
    return "'" + value.replace("'", "''") + "'"
