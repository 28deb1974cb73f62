"""What enforcement would do about a changed row, for steps that run with foreign keys off."""

from .db import quote
from .errors import MigrationError


def references(conn):
    """(child table, parent table, child columns, parent columns, ON UPDATE action) for each foreign key."""
    found = []
    for (table,) in conn.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        keys = {}
        for part in conn.execute("SELECT * FROM pragma_foreign_key_list(?) ORDER BY id, seq", (table,)):
            keys.setdefault(part["id"], []).append(part)
        for parts in keys.values():
            parent, theirs = parts[0]["table"], [part["to"] for part in parts]
            if None in theirs:
                primary = conn.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (parent,))
                theirs = [row[0] for row in primary]
            ours = [part["from"].lower() for part in parts]
            found.append((table, parent.lower(), ours, [name.lower() for name in theirs], parts[0]["on_update"]))
    return found


def follow(conn, keys, table, old, changes):
    """Pass on the changes to the row `old`. The caller keeps triggers out of the way."""
    old = {name.lower(): value for name, value in dict(old).items()}
    for child, parent, ours, theirs, action in keys:
        if parent != table.lower():
            continue
        moved = {a: changes[b] for a, b in zip(ours, theirs) if b in changes and changes[b] != old[b]}
        if not moved:
            continue
        where, key = " AND ".join(f"{quote(name)} = ? COLLATE BINARY" for name in ours), [old[name] for name in theirs]
        rows = conn.execute(f"SELECT * FROM {quote(child)} WHERE {where}", key).fetchall()
        if rows and action != "CASCADE":
            raise MigrationError(f"rows of {child} would lose their parent in {table}")
        assignments = ", ".join(f"{quote(name)} = ?" for name in moved)
        conn.execute(f"UPDATE OR ABORT {quote(child)} SET {assignments} WHERE {where}", [*moved.values(), *key])
        for row in rows:
            follow(conn, keys, child, row, moved)
